# Put your own feeds here. docs/publishing.md lists the keys.
feeds:
  - name: notices
    url: https://regulator.example/notices.rss
    publisher: MAV
