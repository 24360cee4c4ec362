openapi: 3.0.3
info:
  title: Bookshop
  version: "1"
  description: Shelves, and the books on them.
servers:
  - url: http://127.0.0.1:8080
security:
  - bearer: []
paths:
  /shelves:
    get:
      summary: List shelves
      responses:
        "200":
          description: Every shelf.
          content:
            application/json:
              schema: {type: array, items: {$ref: "#/components/schemas/Shelf"}}
    post:
      summary: Put up a shelf
      requestBody: {$ref: "#/components/requestBodies/Shelf"}
      responses:
        "201": {$ref: "#/components/responses/Shelf"}
  /shelves/{shelfId}:
    parameters:
      - $ref: "#/components/parameters/shelfId"
    get:
      summary: Get a shelf
      responses:
        "200": {$ref: "#/components/responses/Shelf"}
    patch:
      summary: Change a shelf
      requestBody: {$ref: "#/components/requestBodies/Shelf"}
      responses:
        "200": {$ref: "#/components/responses/Shelf"}
    delete:
      summary: Take down a shelf
      responses:
        "204": {description: It is gone.}
  /shelves/{shelfId}/books:
    parameters:
      - $ref: "#/components/parameters/shelfId"
    post:
      summary: Stock a book
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/Book"}
      responses:
        "201": {$ref: "#/components/responses/Book"}
  /shelves/{shelfId}/books/{bookId}:
    parameters:
      - $ref: "#/components/parameters/shelfId"
      - {name: bookId, in: path, required: true, schema: {type: integer}}
    get:
      summary: Get a book
      responses:
        "200": {$ref: "#/components/responses/Book"}
    patch:
      summary: Reprice a book
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              properties:
                priceCents: {type: integer, minimum: 0}
      responses:
        "200": {$ref: "#/components/responses/Book"}
    delete:
      summary: Withdraw a book
      responses:
        "204": {description: It is gone.}
components:
  securitySchemes:
    bearer: {type: http, scheme: bearer}
  parameters:
    shelfId: {name: shelfId, in: path, required: true, schema: {type: integer}}
  requestBodies:
    Shelf:
      required: true
      content:
        application/json:
          schema: {$ref: "#/components/schemas/Shelf"}
  responses:
    Shelf:
      description: The shelf.
      content:
        application/json:
          schema: {$ref: "#/components/schemas/Shelf"}
    Book:
      description: The book.
      content:
        application/json:
          schema: {$ref: "#/components/schemas/Book"}
  schemas:
    Shelf:
      type: object
      description: A shelf in the shop.
      required: [label]
      properties:
        id: {type: integer, readOnly: true}
        label: {type: string, maxLength: 40, description: The text on its edge., example: Poetry}
        floor: {type: string, enum: [ground, upper], description: Where it stands.}
    Book:
      type: object
      description: A book on a shelf.
      required: [title]
      properties:
        id: {type: integer, readOnly: true}
        title: {type: string, example: Leaves of Grass}
        priceCents: {type: integer, minimum: 0, description: What it costs., example: 1250}
