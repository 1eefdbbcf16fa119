openapi: 3.0.3
info:
  title: regstream ingest
  version: "1"
  description: >
    Publishes documents and pages to regstream's pages topic. A 202 means that Kafka has acknowledged every page.
    After an error, or no answer, it is safe to send the request again. A W3C traceparent header is continued.
servers:
  - url: http://127.0.0.1:8480
security:
  - token: []
  - {}
paths:
  /v1/documents:
    post:
      operationId: publishDocument
      summary: Publish a PDF, DOCX, HTML, XML, text or Markdown file, which may be gzipped
      description: >
        The format is told by the content. Give id, or else publisher and a file name. In a form, each of the query's
        parameters may be a field instead.
      parameters:
        - {name: id, in: query, schema: {type: string}, description: "The document's id. The default is PUBLISHER/NAME, without the extension."}
        - {name: filename, in: query, schema: {type: string}, description: "The file's name, if the body is not a form."}
        - {name: publisher, in: query, schema: {type: string}, description: Who issued the document.}
        - {name: title, in: query, schema: {type: string}, description: "The default is the file's own."}
        - {name: version, in: query, schema: {type: string}, description: The default is a hash of the text.}
        - {name: jurisdiction, in: query, schema: {type: string}, example: SG}
        - {name: language, in: query, schema: {type: string}, example: en}
        - {name: url, in: query, schema: {type: string}, description: Where it was published. It is not fetched.}
        - {name: published_at, in: query, schema: {type: string}, description: "A date or an RFC 3339 time, at most two days ahead."}
        - {name: effective_from, in: query, schema: {type: string}, description: A date or an RFC 3339 time.}
        - {name: legal_status, in: query, schema: {type: string, enum: [unknown, proposed, final]}}
        - {name: attribute, in: query, schema: {type: array, items: {type: string}}, description: "Your own metadata, each as key=value."}
        - $ref: "#/components/parameters/replace"
        - $ref: "#/components/parameters/wait"
      requestBody:
        required: true
        content:
          application/octet-stream:
            schema: {type: string, format: binary}
          multipart/form-data:
            schema:
              type: object
              required: [file]
              properties:
                file: {type: string, format: binary}
              additionalProperties: {type: string}
      responses:
        "200": {$ref: "#/components/responses/InEffect"}
        "202": {$ref: "#/components/responses/Acknowledged"}
        "400": {$ref: "#/components/responses/BadRequest"}
        "401": {$ref: "#/components/responses/NoToken"}
        "403": {$ref: "#/components/responses/NotLocal"}
        "409": {$ref: "#/components/responses/NotInEffect"}
        "413": {$ref: "#/components/responses/TooLarge"}
        "415": {$ref: "#/components/responses/Unsupported"}
        "422": {$ref: "#/components/responses/Unreadable"}
        "429": {$ref: "#/components/responses/Busy"}
        "503": {$ref: "#/components/responses/NotAcknowledged"}
  /v1/documents/{id}:
    delete:
      operationId: withdrawDocument
      summary: Withdraw a repealed document
      description: Its provisions are removed once the service has read the pages before the withdrawal.
      parameters:
        - {name: id, in: path, required: true, schema: {type: string}, description: "The document's id. Its slashes may be left as they are."}
        - $ref: "#/components/parameters/wait"
      responses:
        "200": {$ref: "#/components/responses/InEffect"}
        "202": {$ref: "#/components/responses/Acknowledged"}
        "400": {$ref: "#/components/responses/BadRequest"}
        "401": {$ref: "#/components/responses/NoToken"}
        "403": {$ref: "#/components/responses/NotLocal"}
        "404": {$ref: "#/components/responses/Unknown"}
        "409": {$ref: "#/components/responses/NotInEffect"}
        "413": {$ref: "#/components/responses/TooLarge"}
        "429": {$ref: "#/components/responses/Busy"}
        "503": {$ref: "#/components/responses/NotAcknowledged"}
  /v1/pages:
    post:
      operationId: publishPages
      summary: Publish pages as they are
      description: If one page is invalid, none is published. The body may be 32 MiB.
      parameters:
        - $ref: "#/components/parameters/replace"
        - $ref: "#/components/parameters/wait"
      requestBody:
        required: true
        content:
          application/json:
            schema:
              oneOf:
                - $ref: "#/components/schemas/Page"
                - {type: array, items: {$ref: "#/components/schemas/Page"}}
          application/x-ndjson:
            schema: {type: string, description: One page to a line.}
      responses:
        "200": {$ref: "#/components/responses/InEffect"}
        "202": {$ref: "#/components/responses/Acknowledged"}
        "400": {$ref: "#/components/responses/BadRequest"}
        "401": {$ref: "#/components/responses/NoToken"}
        "403": {$ref: "#/components/responses/NotLocal"}
        "409": {$ref: "#/components/responses/NotInEffect"}
        "413": {$ref: "#/components/responses/TooLarge"}
        "415": {$ref: "#/components/responses/Unsupported"}
        "429": {$ref: "#/components/responses/Busy"}
        "503": {$ref: "#/components/responses/NotAcknowledged"}
components:
  securitySchemes:
    token: {type: http, scheme: bearer, description: "The setting ingest.token, which is required off loopback."}
  parameters:
    replace:
      name: replace
      in: query
      schema: {type: boolean}
      description: Confirms a wholly new text. Without it, a version that shares too little with the current text is held.
    wait:
      name: wait
      in: query
      schema: {type: string}
      example: 30s
      description: How long to wait for the outcome, as seconds or a duration of up to 10m. With no value, or true, it is 2m.
  schemas:
    Page:
      type: object
      description: The other fields of schemas/page.avsc are optional, and unknown ones are ignored.
      required: [document_id, page_number, text]
      properties:
        document_id: {type: string}
        page_number: {type: integer, minimum: 1}
        text: {type: string}
      additionalProperties: true
    Receipt:
      type: object
      required: [pages]
      properties:
        pages: {type: integer, description: How many were published.}
        document_id: {type: string}
        version: {type: string}
        publication_id: {type: string}
        warnings: {type: array, items: {type: string}, description: "Such as unreadable pages, or text that is not English."}
        outcomes: {type: array, items: {$ref: "#/components/schemas/Outcome"}, description: "With wait, one for each version."}
    Outcome:
      type: object
      required: [document_id, done]
      properties:
        document_id: {type: string}
        done: {type: boolean, description: False if the wait ended first.}
        document: {type: object, nullable: true, description: "The current revision and its counts, as in schemas/document.avsc."}
        unchanged: {type: boolean, description: The pages were those of the current revision.}
        unreadable: {type: boolean, description: No page has text that can be read.}
        held: {type: object, nullable: true, description: "The version, publication_id, reason and message, if it is held."}
        dead_letters: {type: array, items: {type: object}, description: The pages that the service refused.}
    Error:
      type: object
      required: [error]
      properties:
        error: {type: string}
  responses:
    InEffect:
      description: With wait, every page has taken effect.
      content: {application/json: {schema: {$ref: "#/components/schemas/Receipt"}}}
    NotInEffect:
      description: With wait, a version is held or a page is a dead letter. The outcomes say why.
      content: {application/json: {schema: {$ref: "#/components/schemas/Receipt"}}}
    Unknown:
      description: No document has the id, and nothing was published.
      content: {application/json: {schema: {$ref: "#/components/schemas/Error"}}}
    Acknowledged:
      description: Kafka has acknowledged every page. With wait, the outcome is not known yet.
      content: {application/json: {schema: {$ref: "#/components/schemas/Receipt"}}}
    BadRequest:
      description: A parameter, the form or a page is invalid.
      content: {application/json: {schema: {$ref: "#/components/schemas/Error"}}}
    NoToken:
      description: The bearer token is missing or wrong.
      content: {application/json: {schema: {$ref: "#/components/schemas/Error"}}}
    NotLocal:
      description: The server has no token, and the request came from a web page or under a host name.
      content: {application/json: {schema: {$ref: "#/components/schemas/Error"}}}
    TooLarge:
      description: The request, the document or a page is over a limit.
      content: {application/json: {schema: {$ref: "#/components/schemas/Error"}}}
    Unsupported:
      description: The format is not one that regstream reads.
      content: {application/json: {schema: {$ref: "#/components/schemas/Error"}}}
    Unreadable:
      description: The file is encrypted, damaged or empty.
      content: {application/json: {schema: {$ref: "#/components/schemas/Error"}}}
    Busy:
      description: Too many uploads are in hand.
      headers: {Retry-After: {schema: {type: integer}}}
      content: {application/json: {schema: {$ref: "#/components/schemas/Error"}}}
    NotAcknowledged:
      description: Kafka did not acknowledge in time. Some pages may have been written.
      headers: {Retry-After: {schema: {type: integer}}}
      content: {application/json: {schema: {$ref: "#/components/schemas/Error"}}}
