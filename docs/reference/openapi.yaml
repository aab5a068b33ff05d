openapi: 3.1.0
info:
  title: Troupe
  version: 0.2.0
  description: |
    Every node serves both APIs on its admin port, and any node can answer for the whole cluster.
    Times are milliseconds since 1970, by the store's clock. Names are 1 to 64 bytes of UTF-8.
    Browsers and curl resolve `.` and `..` in a path. To send such a name, put `-` in its place and
    give it as the parameter `name`, as in `/api/players/-/ban?name=..`. That works for any name.
servers:
  - url: http://127.0.0.1:7702
tags:
  - {name: backend, description: For the game's own backend.}
  - {name: operator, description: For `troupe admin` and the console. Each change is logged.}
security: [{operator: []}]

paths:
  /backend/players/{player}:
    parameters: [$ref: "#/components/parameters/player"]
    get:
      tags: [backend]
      security: [{backend: []}]
      operationId: getProfile
      summary: Read a profile
      responses:
        "200": {$ref: "#/components/responses/Player"}
        default: {$ref: "#/components/responses/Error"}
    delete:
      tags: [backend]
      security: [{backend: []}]
      operationId: deletePlayer
      summary: Kick a player and delete its account
      description: Its ledger entries stay, without its name. 409 if it logged in again meanwhile.
      responses:
        "200": {$ref: "#/components/responses/Done"}
        default: {$ref: "#/components/responses/Error"}

  /backend/players/{player}/transfers:
    parameters: [$ref: "#/components/parameters/player"]
    post:
      tags: [backend]
      security: [{backend: []}]
      operationId: transfer
      summary: Grant and debit items, all or none, once for each key
      description: 409 if a balance would go below 0 or past 2^53 - 1. 422 if the key has served another transfer.
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [key, items]
              additionalProperties: false
              properties:
                key: {type: string, minLength: 1, maxLength: 200}
                items:
                  type: array
                  minItems: 1
                  maxItems: 1000
                  items: {type: string, pattern: "^.+:-?[0-9]+$", examples: ["gold:-500"]}
      responses:
        "200":
          description: It is stored.
          content:
            application/json:
              schema:
                type: object
                properties:
                  repeated: {type: boolean, description: An earlier request had made it.}
                  balances: {$ref: "#/components/schemas/Balances"}
        default: {$ref: "#/components/responses/Error"}

  /backend/transfers:
    post:
      tags: [backend]
      security: [{backend: []}]
      operationId: transferAmong
      summary: Change several accounts' items, all or none, once for each key
      description: It is refused as one player's transfer is, and the two share their keys.
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [key, players]
              additionalProperties: false
              properties:
                key: {type: string, minLength: 1, maxLength: 200}
                players:
                  type: object
                  minProperties: 1
                  maxProperties: 100
                  additionalProperties:
                    type: array
                    minItems: 1
                    maxItems: 100
                    items: {type: string, pattern: "^.+:-?[0-9]+$", examples: ["gold:-500"]}
      responses:
        "200":
          description: It is stored.
          content:
            application/json:
              schema:
                type: object
                properties:
                  repeated: {type: boolean, description: An earlier request had made it.}
                  balances: {type: object, additionalProperties: {$ref: "#/components/schemas/Balances"}}
        default: {$ref: "#/components/responses/Error"}

  /backend/mail:
    post:
      tags: [backend]
      security: [{backend: []}]
      operationId: sendMail
      summary: Send mail to a room or a service
      description: 404 if nothing has the address. 422 if the key has served other mail. 429 if the inbox is full.
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [to, name]
              additionalProperties: false
              properties:
                key: {type: string, minLength: 1, maxLength: 200, description: Makes the request safe to repeat for 24 hours.}
                to: {type: [string, integer], description: A room's id or a service's address.}
                name: {type: string}
                message: {$ref: "#/components/schemas/Value"}
      responses:
        "200":
          description: It is in the inbox.
          content:
            application/json:
              schema:
                type: object
                properties:
                  repeated: {type: boolean, description: An earlier request had sent it.}
        default: {$ref: "#/components/responses/Error"}

  /backend/messages:
    post:
      tags: [backend]
      security: [{backend: []}]
      operationId: tellAll
      summary: Send a message to every player who is online
      requestBody: {$ref: "#/components/requestBodies/Message"}
      responses:
        "200": {$ref: "#/components/responses/Sent"}
        default: {$ref: "#/components/responses/Error"}

  /backend/players/{player}/messages:
    parameters: [$ref: "#/components/parameters/player"]
    post:
      tags: [backend]
      security: [{backend: []}]
      operationId: tell
      summary: Send a message to a player, if it is online
      requestBody: {$ref: "#/components/requestBodies/Message"}
      responses:
        "200": {$ref: "#/components/responses/Sent"}
        default: {$ref: "#/components/responses/Error"}

  /backend/players/{player}/data:
    parameters: [$ref: "#/components/parameters/player"]
    get:
      tags: [backend]
      security: [{backend: []}]
      operationId: getData
      summary: Read a player's data, as last stored
      parameters: [$ref: "#/components/parameters/pretty"]
      responses:
        "200": {$ref: "#/components/responses/Value"}
        default: {$ref: "#/components/responses/Error"}

  /backend/players/{player}/loadout:
    parameters: [$ref: "#/components/parameters/player"]
    put:
      tags: [backend]
      security: [{backend: []}]
      operationId: setLoadout
      summary: Set the skills and operators that a player may use
      description: 422 if the content has no such id.
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              properties:
                skills: {$ref: "#/components/schemas/Ids"}
                operators: {$ref: "#/components/schemas/Ids"}
      responses:
        "200": {$ref: "#/components/responses/Player"}
        default: {$ref: "#/components/responses/Error"}

  /backend/ledger:
    get:
      tags: [backend]
      security: [{backend: []}]
      operationId: getLedger
      summary: Page through every reward and transfer, oldest first
      parameters:
        - {name: after, in: query, description: The cursor of the last page., schema: {type: integer, default: 0}}
        - {name: player, in: query, schema: {type: string}}
        - $ref: "#/components/parameters/limit"
      responses:
        "200":
          description: A page. It is empty at the end, and the cursor then stays.
          content:
            application/json:
              schema:
                type: object
                properties:
                  entries: {type: array, items: {$ref: "#/components/schemas/LedgerEntry"}}
                  cursor: {type: integer}
        default: {$ref: "#/components/responses/Error"}

  /backend/rooms:
    post:
      tags: [backend]
      security: [{backend: []}]
      operationId: createPartyRoom
      summary: Open a private room that only a party may join
      description: 422 for an unknown blueprint or a party past its capacity. 503 if no node can take it.
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [blueprint, party]
              additionalProperties: false
              properties:
                blueprint: {type: string}
                party: {type: array, minItems: 1, maxItems: 1000, items: {type: string}}
                seconds: {$ref: "#/components/schemas/Seconds"}
                params: {type: object, description: Up to 64 KiB. Its script has it as room.params.}
      responses:
        "200":
          description: The members join it by its id.
          content:
            application/json:
              schema: {type: object, properties: {room: {type: integer}, expires: {type: integer}}}
        default: {$ref: "#/components/responses/Error"}

  /backend/tickets:
    post:
      tags: [backend]
      security: [{backend: []}]
      operationId: issueTicket
      summary: Let one player enter a room of one blueprint once
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [player, blueprint]
              additionalProperties: false
              properties:
                player: {type: string}
                blueprint: {type: string}
                seconds: {$ref: "#/components/schemas/Seconds"}
      responses:
        "200":
          description: The client sends the ticket with its create or join.
          content:
            application/json:
              schema: {type: object, properties: {ticket: {type: string}, expires: {type: integer}}}
        default: {$ref: "#/components/responses/Error"}

  /api/status:
    get:
      tags: [operator]
      operationId: getStatus
      summary: List the nodes, with what is wrong and which have died
      responses:
        "200":
          description: A node's figures are those of its last commit.
          content:
            application/json:
              schema:
                type: object
                properties:
                  nodes: {type: array, items: {$ref: "#/components/schemas/Node"}}
                  served_by: {type: string, description: The name of the node that answers.}
                  now: {type: integer}
                  warnings:
                    description: A sentence for each thing that is wrong with the nodes or the database's writes.
                    type: array
                    items: {type: string}
                  dead_nodes:
                    description: The newest 20 deaths of the last 24 hours that nobody has dismissed.
                    type: array
                    items: {$ref: "#/components/schemas/DeadNode"}
                  content: {type: string, description: The hash of the current content.}
                  rooms_without_node: {type: integer}
                  failed_rooms:
                    type: array
                    items:
                      type: object
                      properties: {id: {type: integer}, name: {type: string}, failure: {type: string}}
        default: {$ref: "#/components/responses/Error"}

  /api/log:
    get:
      tags: [operator]
      operationId: getLog
      summary: List what operators have done and what has happened in the cluster, newest first
      parameters:
        - {name: source, in: query, schema: {enum: [operators, cluster, all], default: operators}}
        - {name: search, in: query, description: Part of a sentence or of an operator's address in any case., schema: {type: string}}
        - {name: before, in: query, description: The id of the last entry of the page before., schema: {type: integer}}
        - $ref: "#/components/parameters/limit"
      responses:
        "200":
          description: Failed actions are listed too.
          content:
            application/json:
              schema:
                type: object
                properties:
                  more: {type: boolean}
                  entries: {type: array, items: {$ref: "#/components/schemas/LogEntry"}}
                  actions:
                    description: The requests behind the operators' entries of this page.
                    type: array
                    items: {$ref: "#/components/schemas/Action"}
        default: {$ref: "#/components/responses/Error"}

  /api/reload:
    post:
      tags: [operator]
      operationId: reload
      summary: Check new content and switch every node to it
      description: Without a body, the node reads its own content folder. 422 lists the `problems`.
      requestBody:
        description: An archive of a content folder, as `troupe admin reload DIR` sends it.
        content: {application/octet-stream: {}}
      responses:
        "200":
          description: Every node has loaded it.
          content:
            application/json:
              schema:
                type: object
                properties:
                  content: {type: string}
                  changed: {type: boolean}
                  unchanged_count: {type: integer, description: The open rooms that it could not change in full.}
                  unchanged_rooms:
                    description: Up to 1000 of those, the public ones first.
                    type: array
                    items:
                      type: object
                      properties: {id: {type: integer}, name: {type: string}, reason: {type: string}}
        default: {$ref: "#/components/responses/Error"}

  /api/announce:
    post:
      tags: [operator]
      operationId: announce
      summary: Send a line to every player
      requestBody:
        required: true
        content: {text/plain: {schema: {type: string, minLength: 1, maxLength: 512}}}
      responses:
        "200": {$ref: "#/components/responses/Done"}
        default: {$ref: "#/components/responses/Error"}

  /api/rooms:
    get:
      tags: [operator]
      operationId: listRooms
      summary: List rooms by rising id
      parameters:
        - {name: after, in: query, description: The id of the last room of the page before., schema: {type: integer}}
        - {name: search, in: query, description: Part of a name in any case or a whole id., schema: {type: string}}
        - {name: node, in: query, schema: {type: string}}
        - $ref: "#/components/parameters/limit"
      responses:
        "200":
          description: A page.
          content:
            application/json:
              schema:
                type: object
                properties:
                  more: {type: boolean}
                  rooms: {type: array, items: {$ref: "#/components/schemas/Room"}}
        default: {$ref: "#/components/responses/Error"}

  /api/players:
    get:
      tags: [operator]
      operationId: listPlayers
      summary: Search for players, or list those of a room or in a state
      description: |
        Without `search`, `state` or `room`, it lists those who are online. The account whose name is
        the search comes first, then those that have it as a whole name in any case, then the rest.
        A node runs one request with a `search` at a time, and the others wait for their turn.
      parameters:
        - {name: search, in: query, description: Part of a name or of a display name in any case., schema: {type: string}}
        - {name: state, in: query, schema: {enum: [any, online, banned, muted]}}
        - {name: room, in: query, schema: {type: integer}}
        - {name: after, in: query, description: The name of the last player of the page before., schema: {type: string}}
        - $ref: "#/components/parameters/limit"
      responses:
        "200":
          description: A page.
          content:
            application/json:
              schema:
                type: object
                properties:
                  more: {type: boolean}
                  players: {type: array, items: {$ref: "#/components/schemas/PlayerSummary"}}
        default: {$ref: "#/components/responses/Error"}

  /api/nodes/{node}/drain:
    parameters: [$ref: "#/components/parameters/node"]
    post:
      tags: [operator]
      operationId: drain
      summary: Hand a node's rooms and clients to the others
      description: 409 if no other node can take them.
      responses:
        "200": {$ref: "#/components/responses/Done"}
        default: {$ref: "#/components/responses/Error"}

  /api/nodes/{node}/undrain:
    parameters: [$ref: "#/components/parameters/node"]
    post:
      tags: [operator]
      operationId: undrain
      summary: Let a drained node take rooms and clients again
      responses:
        "200": {$ref: "#/components/responses/Done"}
        default: {$ref: "#/components/responses/Error"}

  /api/nodes/{node}/dismiss:
    parameters: [$ref: "#/components/parameters/node"]
    post:
      tags: [operator]
      operationId: dismissDeath
      summary: Take a node's deaths out of the status
      description: 404 if it has not died in the last 24 hours.
      parameters:
        - {name: generation, in: query, description: Deaths of later generations stay., schema: {type: integer}}
      responses:
        "200": {$ref: "#/components/responses/Done"}
        default: {$ref: "#/components/responses/Error"}

  /api/rooms/{room}/view:
    parameters: [$ref: "#/components/parameters/room"]
    get:
      tags: [operator]
      operationId: viewRoom
      summary: See all of a room, as of its last commit
      description: A scene and a snapshot, framed and packed as a client receives them.
      responses:
        "200": {$ref: "#/components/responses/Bytes"}
        default: {$ref: "#/components/responses/Error"}

  /api/rooms/{room}/state:
    parameters: [$ref: "#/components/parameters/room"]
    get:
      tags: [operator]
      operationId: getRoomState
      summary: Read the game's own state in a room, as of its last commit
      description: A script's `state`, `secret` and `views`. Null if the room has none.
      parameters: [$ref: "#/components/parameters/pretty"]
      responses:
        "200": {$ref: "#/components/responses/Value"}
        default: {$ref: "#/components/responses/Error"}

  /api/rooms/{room}/history:
    parameters: [$ref: "#/components/parameters/room"]
    get:
      tags: [operator]
      operationId: getHistory
      summary: Fetch a room's checkpoints and journal, for `troupe replay`
      responses:
        "200": {$ref: "#/components/responses/Bytes"}
        default: {$ref: "#/components/responses/Error"}

  /api/rooms/{room}/move:
    parameters: [$ref: "#/components/parameters/room"]
    post:
      tags: [operator]
      operationId: moveRoom
      summary: Move a running room to a node
      description: 409 if that node takes no such room, or the room has not started.
      parameters:
        - {name: node, in: query, required: true, schema: {type: string}}
      responses:
        "200": {$ref: "#/components/responses/Done"}
        default: {$ref: "#/components/responses/Error"}

  /api/rooms/{room}/close:
    parameters: [$ref: "#/components/parameters/room"]
    post:
      tags: [operator]
      operationId: closeRoom
      summary: Close a room, and tell its players
      responses:
        "200": {$ref: "#/components/responses/Done"}
        default: {$ref: "#/components/responses/Error"}

  /api/players/{player}:
    parameters: [$ref: "#/components/parameters/player"]
    get:
      tags: [operator]
      operationId: getPlayer
      summary: Show a player's profile and whereabouts
      responses:
        "200": {$ref: "#/components/responses/Player"}
        default: {$ref: "#/components/responses/Error"}

  /api/players/{player}/data:
    parameters: [$ref: "#/components/parameters/player"]
    get:
      tags: [operator]
      operationId: getPlayerData
      summary: Read a player's data, as last stored
      description: This is logged.
      parameters: [$ref: "#/components/parameters/pretty"]
      responses:
        "200": {$ref: "#/components/responses/Value"}
        default: {$ref: "#/components/responses/Error"}
    put:
      tags: [operator]
      operationId: setPlayerData
      summary: Replace a player's data
      description: At most 64 KiB. It answers once the room of the player has taken it.
      requestBody: {$ref: "#/components/requestBodies/Table"}
      responses:
        "200": {$ref: "#/components/responses/Done"}
        default: {$ref: "#/components/responses/Error"}

  /api/players/{player}/kick:
    parameters: [$ref: "#/components/parameters/player"]
    post:
      tags: [operator]
      operationId: kick
      summary: End a player's login and its stay in its room
      responses:
        "200": {$ref: "#/components/responses/Done"}
        default: {$ref: "#/components/responses/Error"}

  /api/players/{player}/ban:
    parameters: [$ref: "#/components/parameters/player"]
    post:
      tags: [operator]
      operationId: ban
      summary: Kick a player and refuse its logins
      parameters:
        - $ref: "#/components/parameters/minutes"
        - {name: reason, in: query, description: What a refused login is told., schema: {type: string}}
      responses:
        "200": {$ref: "#/components/responses/Done"}
        default: {$ref: "#/components/responses/Error"}

  /api/players/{player}/unban:
    parameters: [$ref: "#/components/parameters/player"]
    post:
      tags: [operator]
      operationId: unban
      summary: End a ban
      responses:
        "200": {$ref: "#/components/responses/Done"}
        default: {$ref: "#/components/responses/Error"}

  /api/players/{player}/mute:
    parameters: [$ref: "#/components/parameters/player"]
    post:
      tags: [operator]
      operationId: mute
      summary: Refuse a player's chat
      parameters:
        - $ref: "#/components/parameters/minutes"
        - {name: reason, in: query, description: For other operators., schema: {type: string}}
      responses:
        "200": {$ref: "#/components/responses/Done"}
        default: {$ref: "#/components/responses/Error"}

  /api/players/{player}/unmute:
    parameters: [$ref: "#/components/parameters/player"]
    post:
      tags: [operator]
      operationId: unmute
      summary: End a mute
      responses:
        "200": {$ref: "#/components/responses/Done"}
        default: {$ref: "#/components/responses/Error"}

  /api/services:
    get:
      tags: [operator]
      operationId: listServices
      summary: List services by their addresses
      parameters:
        - {name: after, in: query, description: The last address of the page before., schema: {type: string}}
        - {name: search, in: query, description: Part of an address in any case., schema: {type: string}}
        - {name: awake, in: query, description: 1 leaves out those that sleep., schema: {type: integer}}
        - $ref: "#/components/parameters/limit"
      responses:
        "200":
          description: A page.
          content:
            application/json:
              schema:
                type: object
                properties:
                  more: {type: boolean}
                  total: {type: integer, description: This and `awake` count all services.}
                  awake: {type: integer}
                  services: {type: array, items: {$ref: "#/components/schemas/Service"}}
        default: {$ref: "#/components/responses/Error"}

  /api/services/{address}:
    parameters: [$ref: "#/components/parameters/address"]
    get:
      tags: [operator]
      operationId: getService
      summary: Show a service
      description: 404 if it has no state.
      responses:
        "200":
          description: It has `next_timer` even if it is awake.
          content: {application/json: {schema: {$ref: "#/components/schemas/Service"}}}
        default: {$ref: "#/components/responses/Error"}

  /api/services/{address}/state:
    parameters: [$ref: "#/components/parameters/address"]
    get:
      tags: [operator]
      operationId: getServiceState
      summary: Read a service's `state` and `secret`
      description: This is logged. It does not wake the service.
      parameters: [$ref: "#/components/parameters/pretty"]
      responses:
        "200": {$ref: "#/components/responses/Value"}
        default: {$ref: "#/components/responses/Error"}
    put:
      tags: [operator]
      operationId: setServiceState
      summary: Replace a service's `state`, its `secret` or both
      description: It answers once the service has stored it. 400 if the service could not hold it.
      requestBody: {$ref: "#/components/requestBodies/Table"}
      responses:
        "200": {$ref: "#/components/responses/Done"}
        default: {$ref: "#/components/responses/Error"}

  /api/mail:
    get:
      tags: [operator]
      operationId: listWaitingMail
      summary: List the inboxes that are not empty, the fullest first
      parameters: [$ref: "#/components/parameters/limit"]
      responses:
        "200":
          description: Calls and the results of requests count too.
          content:
            application/json:
              schema:
                type: object
                properties:
                  items: {type: integer, description: In all inboxes.}
                  inboxes: {type: array, items: {$ref: "#/components/schemas/Inbox"}}
        default: {$ref: "#/components/responses/Error"}

components:
  securitySchemes:
    backend: {type: http, scheme: bearer, description: The text of backend.token in the data folder.}
    operator: {type: http, scheme: bearer, description: The text of admin.token in the data folder.}

  parameters:
    player: {name: player, in: path, required: true, schema: {type: string}}
    node: {name: node, in: path, required: true, schema: {type: string}}
    room: {name: room, in: path, required: true, schema: {type: integer}}
    address: {name: address, in: path, required: true, description: With %2F for its slash., schema: {type: string}}
    pretty: {name: pretty, in: query, description: If it is given the JSON is indented., schema: {type: string}}
    limit: {name: limit, in: query, schema: {type: integer, minimum: 1, maximum: 10000, default: 100}}
    minutes: {name: minutes, in: query, description: For good if left out., schema: {type: integer, minimum: 1}}

  requestBodies:
    Message:
      required: true
      content:
        application/json:
          schema:
            type: object
            required: [name]
            additionalProperties: false
            properties: {name: {type: string}, message: {$ref: "#/components/schemas/Value"}}
    Table:
      required: true
      content: {application/json: {schema: {type: [object, array]}}}

  responses:
    Sent:
      description: "`sent` is false if the player is not online. A message arrives at most once."
      content: {application/json: {schema: {type: object, properties: {sent: {type: boolean}}}}}
    Value:
      description: The value itself.
      content: {application/json: {schema: {$ref: "#/components/schemas/Value"}}}
    Done:
      description: It is done. The body repeats what was asked.
      content: {application/json: {schema: {type: object}}}
    Bytes:
      description: Cap'n Proto messages.
      content: {application/octet-stream: {}}
    Player:
      description: The player as it now is.
      content: {application/json: {schema: {$ref: "#/components/schemas/Player"}}}
    Error:
      description: |
        400 a wrong request; 401 not this API's token; 404 no such thing; 409 not in the present state;
        413 too large; 422 not with this content or key; 429 a full inbox; 503 the store is away;
        504 it took too long, and may still happen.
      content:
        application/json:
          schema:
            type: object
            required: [error]
            properties: {error: {type: string}, problems: {type: array, items: {type: string}}}

  schemas:
    Value: {description: "Any JSON, at most 32 deep. backend.md says how it spells Lua's values."}
    Balances: {type: object, additionalProperties: {type: integer}}
    Ids: {type: [array, "null"], maxItems: 1000, items: {type: integer}, description: Null lets the content decide.}
    Seconds: {type: integer, minimum: 1, maximum: 86400, default: 60, description: How long it is valid.}
    Sanction:
      type: [object, "null"]
      description: Null if the player has none now.
      properties:
        until: {type: [integer, "null"], description: Null if it is for good.}
        reason: {type: [string, "null"]}
    PlayerSummary:
      type: object
      properties:
        name: {type: string}
        display_name: {type: [string, "null"], description: As its last login token gave it.}
        id: {type: [integer, "null"], description: Its object id while it is online or in a room.}
        online: {type: boolean}
        node: {type: [string, "null"], description: The one that it is connected to.}
        room: {type: [integer, "null"]}
        banned: {type: boolean}
        muted: {type: boolean}
        ban: {$ref: "#/components/schemas/Sanction"}
        mute: {$ref: "#/components/schemas/Sanction"}
    Player:
      type: object
      properties:
        name: {type: string}
        display_name: {type: [string, "null"], description: As its last login token gave it.}
        id: {type: [integer, "null"], description: Its object id while it is online or in a room.}
        online: {type: boolean}
        node: {type: [string, "null"], description: The one that it is connected to.}
        room: {type: [integer, "null"]}
        banned: {type: boolean}
        muted: {type: boolean}
        ban: {$ref: "#/components/schemas/Sanction"}
        mute: {$ref: "#/components/schemas/Sanction"}
        level: {type: integer}
        exp: {type: integer}
        gold: {type: integer}
        balances: {$ref: "#/components/schemas/Balances"}
        skills: {$ref: "#/components/schemas/Ids"}
        operators: {$ref: "#/components/schemas/Ids"}
        avatar:
          type: [object, "null"]
          description: As it was when it last left a world.
          properties:
            room: {type: string}
            cell: {type: array, items: {type: integer}}
            hp: {type: integer}
            cooldowns:
              type: array
              items: {type: object, properties: {skill: {type: integer}, ms: {type: integer}}}
    LedgerEntry:
      type: object
      properties:
        entry: {type: integer}
        player: {type: [string, "null"], description: Null once the account is deleted.}
        item: {type: string}
        amount: {type: integer}
        at: {type: integer}
        room: {type: [integer, "null"], description: For a reward.}
        key: {type: [string, "null"], description: For a transfer.}
    Node:
      type: object
      properties:
        name: {type: string}
        generation: {type: integer}
        state: {enum: [live, draining, stopping]}
        condition:
          enum: [live, draining, drained, stopping, silent, failing]
          description: |
            The state, unless there is more to say. A drained node is safe to stop. A silent one has
            not reported for 2 s, so its stats are old. A failing one cannot store its rooms.
        role: {enum: [both, gateway, rooms]}
        busy: {type: boolean}
        host: {type: string}
        port: {type: integer}
        console: {type: string, description: The URL of its console.}
        pid: {type: integer}
        release: {type: string}
        content: {type: string}
        uptime_ms: {type: integer}
        reported_at: {type: integer, description: When it last renewed its lease and gave its stats.}
        lease_ms: {type: integer, description: What is left of its lease.}
        rooms: {type: integer}
        players: {type: integer, description: Seats in its rooms.}
        sessions: {type: integer, description: Clients connected to it.}
        links: {type: integer, description: Other nodes that it can talk to.}
        load_us: {type: integer, description: Microseconds a second that its rooms take.}
        ticks: {type: integer, description: This and the rest count from its start.}
        tick_us: {type: integer}
        frames: {type: integer}
        bytes_sent: {type: integer}
    DeadNode:
      type: object
      properties:
        name: {type: string}
        generation: {type: integer}
        died_at: {type: integer, description: When it last reported.}
        rooms_went_to: {type: object, additionalProperties: {type: integer}, description: How many each node took.}
        rooms_waiting: {type: integer, description: Its rooms that no node has taken yet.}
        back: {type: boolean, description: A node of this name is in the cluster again.}
        text: {type: string, description: Why it died and where its rooms went.}
    Room:
      type: object
      properties:
        id: {type: integer}
        name: {type: string}
        blueprint: {type: string}
        kind: {type: string}
        service: {type: boolean, description: Its name is then its address.}
        private: {type: boolean}
        locked: {type: boolean}
        node: {type: [string, "null"]}
        epoch: {type: integer}
        running: {type: boolean}
        tick: {type: integer}
        players: {type: integer}
        capacity: {type: integer}
        load_us: {type: integer}
    Service:
      type: object
      properties:
        address: {type: string}
        room: {type: integer}
        awake: {type: boolean}
        node: {type: [string, "null"]}
        bytes: {type: integer, description: Of its last checkpoint.}
        waiting: {type: integer, description: Items in its inbox.}
        next_timer: {type: [integer, "null"], description: Or the end of its rest. A list has it only for those that sleep.}
        failure: {type: [string, "null"], description: Its last since it fell asleep by itself.}
    Inbox:
      type: object
      properties:
        address: {type: string, description: A service's address or a room's id.}
        room: {type: integer}
        items: {type: integer}
        bytes: {type: integer}
        oldest_ms: {type: integer, description: How long its oldest item has waited.}
    LogEntry:
      type: object
      properties:
        id: {type: integer}
        at: {type: integer}
        from: {type: [string, "null"], description: The operator's address. Null for an event of the cluster.}
        text: {type: string, examples: ["Banned Alice for 60 min: spam"]}
        failure: {type: boolean, description: An action was refused or something died or failed.}
    Action:
      type: object
      properties:
        at: {type: integer}
        from: {type: string, description: The operator's address.}
        action: {type: string}
        status: {type: integer}
