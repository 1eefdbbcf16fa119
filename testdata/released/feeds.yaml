feeds:
  - name: circulars
    url: http://127.0.0.77:18477/feed.rss
    publisher: MAV
    recheck_every: 1s
