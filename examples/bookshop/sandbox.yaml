# How the bookshop's server really behaves, for the mock to stand in for it in docs/tutorial.md.
overlay: 1.0.0
info: {title: The bookshop as it is, version: "1"}
actions:
  - target: $.paths['/shelves/{shelfId}'].patch.requestBody
    remove: true
  - description: An update ignores `floor`.
    target: $.paths['/shelves/{shelfId}'].patch
    update:
      requestBody:
        content:
          application/json:
            schema: {type: object, properties: {label: {type: string}}}
  - description: A book that is given no price has one all the same.
    target: $.components.schemas.Book.properties.priceCents
    update: {default: 999}
