openapi: 3.0.3
info:
  title: regstream search
  version: "1"
  description: >
    Answers questions across documents from regstream's index. It only reads. A result fits every filter, and one value
    of a filter that is repeated. The .avsc files in schemas/ describe every field of a provision, a change, a clause and
    a document.
servers:
  - url: http://127.0.0.1:8490
security:
  - token: []
  - {}
paths:
  /v1/provisions:
    get:
      operationId: searchProvisions
      summary: Find provisions
      description: >
        With q or like, the best come first. Otherwise they come document by document, in reading order. All the pages
        of a query show the revisions that the index had when the first page was made.
      parameters:
        - $ref: "#/components/parameters/q"
        - $ref: "#/components/parameters/kind"
        - $ref: "#/components/parameters/theme"
        - $ref: "#/components/parameters/topic"
        - $ref: "#/components/parameters/jurisdiction"
        - $ref: "#/components/parameters/publisher"
        - $ref: "#/components/parameters/document"
        - $ref: "#/components/parameters/citation"
        - $ref: "#/components/parameters/provision"
        - $ref: "#/components/parameters/actor"
        - $ref: "#/components/parameters/risk"
        - $ref: "#/components/parameters/deadline_within"
        - $ref: "#/components/parameters/cites"
        - $ref: "#/components/parameters/amends"
        - $ref: "#/components/parameters/as_of"
        - $ref: "#/components/parameters/format"
        - {name: like, in: query, schema: {type: string}, description: "DOCUMENT#CITATION: the 50 provisions of other documents that are most like that one."}
        - $ref: "#/components/parameters/limit"
        - $ref: "#/components/parameters/cursor"
      responses:
        "200":
          description: A page, or with format a file of all the results.
          content:
            application/json:
              schema:
                type: object
                required: [provisions, notes]
                additionalProperties: false
                properties:
                  provisions: {type: array, items: {$ref: "#/components/schemas/Hit"}}
                  next: {$ref: "#/components/schemas/Next"}
                  notes: {$ref: "#/components/schemas/Notes"}
            application/x-ndjson: {schema: {$ref: "#/components/schemas/File"}}
            text/csv: {schema: {$ref: "#/components/schemas/File"}}
            application/vnd.openxmlformats-officedocument.spreadsheetml.sheet: {schema: {$ref: "#/components/schemas/File"}}
        "400": {$ref: "#/components/responses/BadRequest"}
        "401": {$ref: "#/components/responses/NoToken"}
        "403": {$ref: "#/components/responses/NotLocal"}
        "500": {$ref: "#/components/responses/Failed"}
        "503": {$ref: "#/components/responses/TooSlow"}
        "429": {$ref: "#/components/responses/Busy"}
  /v1/changes:
    get:
      operationId: searchChanges
      summary: Find changes whose old or new text fits the filters, the newest first
      parameters:
        - $ref: "#/components/parameters/q"
        - $ref: "#/components/parameters/kind"
        - $ref: "#/components/parameters/theme"
        - $ref: "#/components/parameters/topic"
        - $ref: "#/components/parameters/jurisdiction"
        - $ref: "#/components/parameters/publisher"
        - $ref: "#/components/parameters/document"
        - $ref: "#/components/parameters/citation"
        - $ref: "#/components/parameters/provision"
        - $ref: "#/components/parameters/actor"
        - $ref: "#/components/parameters/risk"
        - $ref: "#/components/parameters/deadline_within"
        - $ref: "#/components/parameters/cites"
        - $ref: "#/components/parameters/amends"
        - $ref: "#/components/parameters/as_of"
        - $ref: "#/components/parameters/format"
        - {name: since, in: query, schema: {type: string}, description: "Detected since a date or an RFC 3339 time, or in a period such as 7d."}
        - {name: first_versions, in: query, schema: {type: boolean, default: false}, description: Also the changes that only bring a new document.}
        - $ref: "#/components/parameters/limit"
        - $ref: "#/components/parameters/cursor"
      responses:
        "200":
          description: A page, or with format a file of all the results.
          content:
            application/json:
              schema:
                type: object
                required: [changes, notes]
                additionalProperties: false
                properties:
                  changes: {type: array, items: {$ref: "#/components/schemas/Change"}}
                  next: {$ref: "#/components/schemas/Next"}
                  notes: {$ref: "#/components/schemas/Notes"}
            application/x-ndjson: {schema: {$ref: "#/components/schemas/File"}}
            text/csv: {schema: {$ref: "#/components/schemas/File"}}
            application/vnd.openxmlformats-officedocument.spreadsheetml.sheet: {schema: {$ref: "#/components/schemas/File"}}
        "400": {$ref: "#/components/responses/BadRequest"}
        "401": {$ref: "#/components/responses/NoToken"}
        "403": {$ref: "#/components/responses/NotLocal"}
        "500": {$ref: "#/components/responses/Failed"}
        "503": {$ref: "#/components/responses/TooSlow"}
        "429": {$ref: "#/components/responses/Busy"}
  /v1/comparison:
    get:
      operationId: compareDocuments
      summary: Set one whole document against another
      description: >
        Give like and one document. It lists each provision of the first with its counterpart, and then those of the
        second that have none. The other filters choose the provisions that are listed. It has no pages.
      parameters:
        - {name: like, in: query, required: true, schema: {type: string}, description: "The first document's id or name."}
        - $ref: "#/components/parameters/q"
        - $ref: "#/components/parameters/kind"
        - $ref: "#/components/parameters/theme"
        - $ref: "#/components/parameters/topic"
        - $ref: "#/components/parameters/jurisdiction"
        - $ref: "#/components/parameters/publisher"
        - $ref: "#/components/parameters/document"
        - $ref: "#/components/parameters/citation"
        - $ref: "#/components/parameters/provision"
        - $ref: "#/components/parameters/actor"
        - $ref: "#/components/parameters/risk"
        - $ref: "#/components/parameters/deadline_within"
        - $ref: "#/components/parameters/cites"
        - $ref: "#/components/parameters/amends"
        - $ref: "#/components/parameters/as_of"
        - $ref: "#/components/parameters/format"
      responses:
        "200":
          description: The pairs, or with format a file of them.
          content:
            application/json:
              schema:
                type: object
                required: [pairs, notes]
                additionalProperties: false
                properties:
                  pairs: {type: array, items: {$ref: "#/components/schemas/Pair"}}
                  notes: {$ref: "#/components/schemas/Notes"}
            application/x-ndjson: {schema: {$ref: "#/components/schemas/File"}}
            text/csv: {schema: {$ref: "#/components/schemas/File"}}
            application/vnd.openxmlformats-officedocument.spreadsheetml.sheet: {schema: {$ref: "#/components/schemas/File"}}
        "400": {$ref: "#/components/responses/BadRequest"}
        "401": {$ref: "#/components/responses/NoToken"}
        "403": {$ref: "#/components/responses/NotLocal"}
        "500": {$ref: "#/components/responses/Failed"}
        "503": {$ref: "#/components/responses/TooSlow"}
        "429": {$ref: "#/components/responses/Busy"}
  /v1/documents:
    get:
      operationId: listDocuments
      summary: List the current revision of each document, in the order of their ids
      parameters:
        - $ref: "#/components/parameters/limit"
        - $ref: "#/components/parameters/cursor"
      responses:
        "200":
          description: A page.
          content:
            application/json:
              schema:
                type: object
                required: [documents]
                additionalProperties: false
                properties:
                  documents: {type: array, items: {$ref: "#/components/schemas/Document"}}
                  next: {$ref: "#/components/schemas/Next"}
        "400": {$ref: "#/components/responses/BadRequest"}
        "401": {$ref: "#/components/responses/NoToken"}
        "403": {$ref: "#/components/responses/NotLocal"}
        "500": {$ref: "#/components/responses/Failed"}
        "503": {$ref: "#/components/responses/TooSlow"}
  /v1/documents/{id}:
    get:
      operationId: getDocument
      summary: Give a document, its revisions, and what amends it
      parameters:
        - {name: id, in: path, required: true, schema: {type: string}, description: A slash in it may be left as it is.}
      responses:
        "200":
          description: The document.
          content:
            application/json:
              schema:
                type: object
                required: [document, revisions, amended_by]
                additionalProperties: false
                properties:
                  document: {$ref: "#/components/schemas/Document"}
                  revisions: {type: array, items: {$ref: "#/components/schemas/Revision"}}
                  amended_by: {type: array, items: {$ref: "#/components/schemas/Amendment"}}
        "400": {$ref: "#/components/responses/BadRequest"}
        "401": {$ref: "#/components/responses/NoToken"}
        "403": {$ref: "#/components/responses/NotLocal"}
        "500": {$ref: "#/components/responses/Failed"}
        "503": {$ref: "#/components/responses/TooSlow"}
        "404": {$ref: "#/components/responses/NotFound"}
  /v1/clauses:
    get:
      operationId: listClauses
      summary: Give every clause of a revision, in order
      parameters:
        - {name: document, in: query, required: true, schema: {type: string}, description: "The document's id."}
        - {name: revision, in: query, schema: {type: integer, minimum: 1}, description: The default is the current one.}
      responses:
        "200":
          description: The clauses. A restored revision has none.
          content:
            application/json:
              schema:
                type: object
                required: [clauses]
                additionalProperties: false
                properties:
                  clauses: {type: array, items: {$ref: "#/components/schemas/Clause"}}
        "400": {$ref: "#/components/responses/BadRequest"}
        "401": {$ref: "#/components/responses/NoToken"}
        "403": {$ref: "#/components/responses/NotLocal"}
        "500": {$ref: "#/components/responses/Failed"}
        "503": {$ref: "#/components/responses/TooSlow"}
        "404": {$ref: "#/components/responses/NotFound"}
  /v1/status:
    get:
      operationId: getStatus
      summary: Say whether the index is up to date
      responses:
        "200":
          description: How it stands.
          content:
            application/json:
              schema:
                type: object
                required: [problem, missing, caught_up, lag, documents, waiting, unreadable]
                additionalProperties: false
                properties:
                  reached: {type: string, format: date-time, description: When Kafka last answered.}
                  problem: {type: string, description: Why the topics can't be read or the database written. It is empty if they can.}
                  missing: {type: array, items: {type: string}, description: Topics that do not exist.}
                  recreated: {type: string, format: date-time, description: When a topic was last found to have been made anew.}
                  caught_up: {type: boolean, description: It has had all that the topics held at some time since it started.}
                  lag: {type: integer, description: Offsets that are left to read.}
                  documents: {type: integer}
                  waiting: {type: array, items: {type: string}, description: Documents with a revision whose events have not all come.}
                  unreadable: {type: integer, description: Records that were no event of ours.}
        "400": {$ref: "#/components/responses/BadRequest"}
        "401": {$ref: "#/components/responses/NoToken"}
        "403": {$ref: "#/components/responses/NotLocal"}
        "500": {$ref: "#/components/responses/Failed"}
        "503": {$ref: "#/components/responses/TooSlow"}
components:
  securitySchemes:
    token: {type: http, scheme: bearer, description: "The setting index.token, which is needed off loopback."}
  parameters:
    q: {name: q, in: query, schema: {type: string}, description: "Words in any order, phrases in quotes, and citations."}
    kind: {name: kind, in: query, schema: {$ref: "#/components/schemas/Texts"}, example: [obligation]}
    theme: {name: theme, in: query, schema: {$ref: "#/components/schemas/Texts"}, example: [aml]}
    topic: {name: topic, in: query, schema: {$ref: "#/components/schemas/Texts"}, example: [records]}
    jurisdiction: {name: jurisdiction, in: query, schema: {$ref: "#/components/schemas/Texts"}, description: US finds US-CA too.}
    publisher: {name: publisher, in: query, schema: {$ref: "#/components/schemas/Texts"}}
    document: {name: document, in: query, schema: {$ref: "#/components/schemas/Texts"}, description: An id or a name.}
    citation: {name: citation, in: query, schema: {type: string}, description: "The provision's own, a unit around it, or one of its clauses."}
    provision: {name: provision, in: query, schema: {type: string}, description: "The provision's id."}
    actor: {name: actor, in: query, schema: {$ref: "#/components/schemas/Texts"}, description: "A party, by its name or its definition; or firm, authority or individual."}
    risk: {name: risk, in: query, schema: {$ref: "#/components/schemas/Texts"}, description: "A risk's id, or any."}
    deadline_within: {name: deadline_within, in: query, schema: {type: string}, description: A period such as P30D or PT72H.}
    cites: {name: cites, in: query, schema: {type: string}, description: "ID_OR_NAME or ID_OR_NAME#CITATION. Write # as %23."}
    amends: {name: amends, in: query, schema: {type: string}, description: As for cites.}
    as_of: {name: as_of, in: query, schema: {type: string}, description: "The end of a date, or an RFC 3339 time: the texts that were valid then, or the changes that had been detected."}
    format: {name: format, in: query, schema: {type: string, enum: [json, jsonl, csv, xlsx], default: json}, description: "Any but json gives a file, with all the results unless there is a limit."}
    limit: {name: limit, in: query, schema: {type: integer, minimum: 1, maximum: 1000}, description: The default is 50 on a page.}
    cursor: {name: cursor, in: query, schema: {type: string}, description: "The next of the page before. Keep the filters as they were."}
  responses:
    BadRequest: {description: "A filter is wrong, or a spreadsheet would be too long.", content: {application/json: {schema: {$ref: "#/components/schemas/Error"}}}}
    NoToken: {description: The token is missing or wrong., content: {application/json: {schema: {$ref: "#/components/schemas/Error"}}}}
    NotLocal: {description: "There is no token, and the request is not addressed to localhost or an IP address.", content: {application/json: {schema: {$ref: "#/components/schemas/Error"}}}}
    NotFound: {description: The index has no such document or revision., content: {application/json: {schema: {$ref: "#/components/schemas/Error"}}}}
    Busy: {description: Two downloads or comparisons are in hand already., content: {application/json: {schema: {$ref: "#/components/schemas/Error"}}}}
    Failed: {description: The database or the encoder failed., content: {application/json: {schema: {$ref: "#/components/schemas/Error"}}}}
    TooSlow: {description: The query took longer than index.query_timeout., content: {application/json: {schema: {$ref: "#/components/schemas/Error"}}}}
  schemas:
    Texts: {type: array, maxItems: 200, items: {type: string}}
    Next: {type: string, description: The cursor of the next page. The last page has none.}
    Notes: {type: array, items: {type: string}, description: "What a person should know, such as where the history starts."}
    File: {type: string, format: binary}
    Error:
      type: object
      required: [error]
      properties:
        error: {type: string}
        filter: {type: string, description: The parameter that is wrong.}
    Provision:
      type: object
      description: See provision.avsc for the other fields.
      additionalProperties: true
      required: [document_id, id, revision, text]
      properties:
        document_id: {type: string}
        id: {type: string}
        revision: {type: integer}
        citation: {type: string, nullable: true}
        kind: {type: string, nullable: true}
        text: {type: string}
        source_url: {type: string, nullable: true}
    Hit:
      allOf:
        - $ref: "#/components/schemas/Provision"
        - type: object
          required: [score, also_binds, deadlines, amended_by]
          properties:
            score: {type: number, description: "It orders the results of q or like, and is 0 otherwise."}
            also_binds: {type: array, items: {$ref: "#/components/schemas/Party"}}
            deadlines: {type: array, items: {$ref: "#/components/schemas/Deadline"}}
            amended_by: {type: array, items: {$ref: "#/components/schemas/Amendment"}}
    Party:
      type: object
      description: One that a provision binds beside its actor, in a later sentence or through an authority.
      required: [text, type, covers]
      additionalProperties: false
      properties:
        text: {type: string}
        type: {type: string, description: "firm, authority or individual, or empty if that is not known."}
        covers: {type: array, items: {type: string}, description: The parties that the document's definition names.}
    Deadline:
      type: object
      description: A time within which something is to be done. With deadline_within, a hit has those that fit.
      required: [text, trigger]
      additionalProperties: false
      properties:
        text: {type: string}
        trigger: {type: string, description: "The event that it is counted from, or empty."}
    Amendment:
      type: object
      description: An instruction in another document. The fields from document_id on say where it is.
      required: [action, targets, part, text, document_id, title, provision_id, citation, source_url]
      additionalProperties: false
      properties:
        action: {type: string, description: "insert, replace, delete or repeal."}
        targets: {type: array, items: {type: string}, description: Citations in the amended document.}
        part: {type: string, description: "What is deleted or replaced, if that is less than a whole target. Otherwise empty."}
        text: {type: string, description: The new words.}
        document_id: {type: string}
        title: {type: string}
        provision_id: {type: string}
        citation: {type: string}
        source_url: {type: string}
        date: {type: string, format: date-time, description: "That document's effective_from, or else its commencement, or else its published_at."}
    Pair:
      type: object
      required: [provision, counterpart, score, nearest_citation]
      additionalProperties: false
      properties:
        provision: {$ref: "#/components/schemas/Provision"}
        counterpart: {nullable: true, allOf: [{$ref: "#/components/schemas/Provision"}]}
        score: {type: number, description: "From 0 to 1. With no counterpart, it is that of the nearest provision."}
        nearest_citation: {type: string, description: "That of the nearest provision, even if it is no counterpart."}
    Change:
      type: object
      description: See change.avsc for the other fields.
      additionalProperties: true
      required: [document_id, id, revision, type, provision_id, before, after]
      properties:
        document_id: {type: string}
        id: {type: string}
        revision: {type: integer}
        type: {type: string}
        provision_id: {type: string}
        before: {nullable: true, allOf: [{$ref: "#/components/schemas/Provision"}]}
        after: {nullable: true, allOf: [{$ref: "#/components/schemas/Provision"}]}
        detected_at: {type: string, format: date-time, nullable: true}
    Clause:
      type: object
      description: See clause.avsc for the other fields.
      additionalProperties: true
      required: [document_id, id, revision, role, text]
      properties:
        document_id: {type: string}
        id: {type: string}
        revision: {type: integer}
        role: {type: string}
        text: {type: string}
    Document:
      type: object
      description: See document.avsc for the other fields.
      additionalProperties: true
      required: [document_id, revision, state]
      properties:
        document_id: {type: string}
        revision: {type: integer}
        state: {type: string}
        title: {type: string, nullable: true}
    Revision:
      type: object
      required: [document, valid_from, restored]
      additionalProperties: false
      properties:
        document: {$ref: "#/components/schemas/Document"}
        valid_from: {type: string, format: date-time, description: as_of gives it from this time.}
        restored: {type: boolean, description: Its provisions were worked out from later changes.}
