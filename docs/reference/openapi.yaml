openapi: 3.1.0
info:
  title: Troupe
  version: 0.2.0
  description: |
    Every node serves two APIs on its admin port: one for the game's backend, and one for operators.
    Each has its own token. Any node can answer for the whole cluster.

    Times are in milliseconds since 1970, by the database's clock. A name is 1 to 64 bytes of UTF-8.

    Browsers and curl remove `.` and `..` from a path. To send such a name, put `-` in its place in the
    path, and give the name as the parameter `name`, as in `/api/players/-/ban?name=..`. This works
    for any name.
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
      description: The account's ledger entries stay, without its name. The status is 409 if the player has logged in again meanwhile.
      responses:
        "200": {$ref: "#/components/responses/Done"}
        default: {$ref: "#/components/responses/Error"}

  /backend/players/{player}/transfers:
    parameters: [$ref: "#/components/parameters/player"]
    post:
      tags: [backend]
      security: [{backend: []}]
      operationId: transfer
      summary: Grant and debit one account's items
      description: |
        Either all items are applied, or none. A request with the same `key` is applied only once, so it is safe to repeat.
        The status is 409 if a balance would go below 0 or above 2^53 - 1, or if the account would hold over 1000 different
        items. It is 422 if the key was used for another transfer.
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
          description: The transfer is stored.
          content:
            application/json:
              schema:
                type: object
                properties:
                  repeated: {type: boolean, description: True if an earlier request with this key had already made the transfer.}
                  balances: {$ref: "#/components/schemas/Balances"}
        default: {$ref: "#/components/responses/Error"}

  /backend/transfers:
    post:
      tags: [backend]
      security: [{backend: []}]
      operationId: transferAmong
      summary: Grant and debit the items of several accounts
      description: This works like the transfer for one account, and has the same errors. A key is unique across both.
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
          description: The transfer is stored.
          content:
            application/json:
              schema:
                type: object
                properties:
                  repeated: {type: boolean, description: True if an earlier request with this key had already made the transfer.}
                  balances: {type: object, additionalProperties: {$ref: "#/components/schemas/Balances"}}
        default: {$ref: "#/components/responses/Error"}

  /backend/mail:
    post:
      tags: [backend]
      security: [{backend: []}]
      operationId: sendMail
      summary: Send mail to a room or a service
      description: The status is 404 if no room or service has the address, 422 if the key was used for other mail, and 429 if the inbox is full.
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
          description: The mail is in the receiver's inbox.
          content:
            application/json:
              schema:
                type: object
                properties:
                  repeated: {type: boolean, description: True if an earlier request with this key had already sent the mail.}
        default: {$ref: "#/components/responses/Error"}

  /backend/mail/undelivered:
    get:
      tags: [backend]
      security: [{backend: []}]
      operationId: listUndeliveredMail
      summary: List the backend's mail that was accepted but not delivered, newest first
      description: The last 1,000 are kept.
      parameters:
        - {name: before, in: query, description: The id of the last entry of the previous page., schema: {type: integer}}
        - $ref: "#/components/parameters/limit"
      responses:
        "200":
          description: One page.
          content:
            application/json:
              schema:
                type: object
                properties:
                  more: {type: boolean}
                  entries:
                    type: array
                    items:
                      type: object
                      properties:
                        id: {type: integer}
                        at: {type: integer}
                        mail:
                          type: object
                          properties:
                            to: {type: string}
                            name: {type: string}
                            message: {$ref: "#/components/schemas/Value"}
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
      summary: Send a message to one player who is online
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
      description: This replaces the whole loadout. The status is 422 if the content has no such id.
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
        - {name: after, in: query, description: The `cursor` of the previous page., schema: {type: integer, default: 0}}
        - {name: player, in: query, schema: {type: string}}
        - $ref: "#/components/parameters/limit"
      responses:
        "200":
          description: One page. After the last entry the page is empty, and the cursor stays the same.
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
      description: The status is 422 if the blueprint is unknown or the party is too large for it, and 503 if no node can take the room.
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
                params: {type: object, description: Up to 64 KiB. The room's script gets this as `room.params`.}
      responses:
        "200":
          description: The room is open. The party's members join it by the id in `room`.
          content:
            application/json:
              schema: {type: object, properties: {room: {type: integer}, expires: {type: integer}}}
        default: {$ref: "#/components/responses/Error"}

  /backend/tickets:
    post:
      tags: [backend]
      security: [{backend: []}]
      operationId: issueTicket
      summary: Issue a ticket that lets one player enter a room of one blueprint once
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
          description: The ticket. The client sends it with its request to create or join the room.
          content:
            application/json:
              schema: {type: object, properties: {ticket: {type: string}, expires: {type: integer}}}
        default: {$ref: "#/components/responses/Error"}

  /api/status:
    get:
      tags: [operator]
      operationId: getStatus
      summary: List the nodes, and say what is wrong
      responses:
        "200":
          description: The cluster's status. Each node's stats are from its last report.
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
                    description: The nodes that have died in the last 24 hours, unless an operator has dismissed the notice. At most the newest 20 are listed.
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
        - {name: search, in: query, description: Text to find in an entry or in the operator's address. Letter case is ignored., schema: {type: string}}
        - {name: before, in: query, description: The id of the last entry of the previous page., schema: {type: integer}}
        - $ref: "#/components/parameters/limit"
      responses:
        "200":
          description: One page. It includes actions that were refused.
          content:
            application/json:
              schema:
                type: object
                properties:
                  more: {type: boolean}
                  entries: {type: array, items: {$ref: "#/components/schemas/LogEntry"}}
                  actions:
                    description: The HTTP request behind each action on this page.
                    type: array
                    items: {$ref: "#/components/schemas/Action"}
        default: {$ref: "#/components/responses/Error"}

  /api/reload:
    post:
      tags: [operator]
      operationId: reload
      summary: Check new content and switch every node to it
      description: Without a body, the node reads its own content folder. If the content is wrong, the status is 422 and the error lists the `problems`.
      requestBody:
        description: An archive of a content folder, as `troupe admin reload DIR` sends it.
        content: {application/octet-stream: {}}
      responses:
        "200":
          description: Every node has loaded the content.
          content:
            application/json:
              schema:
                type: object
                properties:
                  content: {type: string}
                  changed: {type: boolean}
                  unchanged_count: {type: integer, description: How many open rooms the reload could not change completely.}
                  unchanged_rooms:
                    description: Up to 1000 of those rooms. The public ones come first.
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
      summary: List rooms in the order of their ids
      parameters:
        - {name: after, in: query, description: The id of the last room of the previous page., schema: {type: integer}}
        - {name: search, in: query, description: A whole id or a part of a name. Letter case is ignored., schema: {type: string}}
        - {name: node, in: query, schema: {type: string}}
        - $ref: "#/components/parameters/limit"
      responses:
        "200":
          description: One page. `more` is true if there is a further page.
          content:
            application/json:
              schema:
                type: object
                properties:
                  more: {type: boolean}
                  rooms: {type: array, items: {$ref: "#/components/schemas/Room"}}
        default: {$ref: "#/components/responses/Error"}

  /api/ended-rooms:
    get:
      tags: [operator]
      operationId: listEndedRooms
      summary: List the rooms that have ended and still have a history, in the order of their ids
      parameters:
        - {name: after, in: query, description: The id of the last room of the previous page., schema: {type: integer}}
        - $ref: "#/components/parameters/limit"
      responses:
        "200":
          description: One page. `more` is true if there is a further page.
          content:
            application/json:
              schema:
                type: object
                properties:
                  more: {type: boolean}
                  rooms:
                    type: array
                    items:
                      type: object
                      properties:
                        id: {type: integer}
                        name: {type: string}
                        tick: {type: integer}
                        ended_at: {type: integer, description: Milliseconds since 1970.}
                        failure: {type: [string, "null"], description: It is null unless the room has failed.}
        default: {$ref: "#/components/responses/Error"}

  /api/players:
    get:
      tags: [operator]
      operationId: listPlayers
      summary: Search for players, or list those of a room or in a state
      description: |
        Without `search`, `state` or `room`, this lists the players who are online.
        In a search, the account with exactly that name comes first. Next come those whose whole name matches in
        another letter case, and then the rest.
        A node runs one request with a `search` at a time, and the others wait for their turn.
      parameters:
        - {name: search, in: query, description: A part of a name or of a display name. Letter case is ignored., schema: {type: string}}
        - {name: state, in: query, schema: {enum: [any, online, banned, muted]}}
        - {name: room, in: query, schema: {type: integer}}
        - {name: after, in: query, description: The name of the last player of the previous page., schema: {type: string}}
        - $ref: "#/components/parameters/limit"
      responses:
        "200":
          description: One page. `more` is true if there is a further page.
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
      description: This answers once the node is empty, with the `state` "drained". The status is 409 if no other node can take over.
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
      summary: Remove the notices of a node's deaths from the status
      description: The status is 404 if the node has not died in the last 24 hours.
      parameters:
        - {name: generation, in: query, description: Keep the notices of later generations than this one., schema: {type: integer}}
      responses:
        "200": {$ref: "#/components/responses/Done"}
        default: {$ref: "#/components/responses/Error"}

  /api/rooms/{room}/view:
    parameters: [$ref: "#/components/parameters/room"]
    get:
      tags: [operator]
      operationId: viewRoom
      summary: Get a view of a whole room, as of its last commit
      description: The body is a scene and a snapshot, framed and packed as a client receives them.
      responses:
        "200": {$ref: "#/components/responses/Bytes"}
        default: {$ref: "#/components/responses/Error"}

  /api/rooms/{room}/state:
    parameters: [$ref: "#/components/parameters/room"]
    get:
      tags: [operator]
      operationId: getRoomState
      summary: Read the game's own state in a room, as of its last commit
      description: For a script, this is its `state`, `secret` and `views`. It is null if the room has no such state.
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
      description: The status is 409 if that node cannot take the room, or if the room has not started yet.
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
      summary: Show a player's profile, and where the player is
      responses:
        "200": {$ref: "#/components/responses/Player"}
        default: {$ref: "#/components/responses/Error"}

  /api/players/{player}/data:
    parameters: [$ref: "#/components/parameters/player"]
    get:
      tags: [operator]
      operationId: getPlayerData
      summary: Read a player's data, as last stored
      description: This request is logged.
      parameters: [$ref: "#/components/parameters/pretty"]
      responses:
        "200": {$ref: "#/components/responses/Value"}
        default: {$ref: "#/components/responses/Error"}
    put:
      tags: [operator]
      operationId: setPlayerData
      summary: Replace a player's data
      description: The data may have at most 64 KiB. If the player is in a room, this answers once that room has the new data.
      requestBody: {$ref: "#/components/requestBodies/Table"}
      responses:
        "200": {$ref: "#/components/responses/Done"}
        default: {$ref: "#/components/responses/Error"}

  /api/players/{player}/kick:
    parameters: [$ref: "#/components/parameters/player"]
    post:
      tags: [operator]
      operationId: kick
      summary: End a player's login, and take the player out of its room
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
        - {name: reason, in: query, description: The player is told this when a login is refused., schema: {type: string}}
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
        - {name: reason, in: query, description: Only operators see this., schema: {type: string}}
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
      summary: List services in the order of their addresses
      parameters:
        - {name: after, in: query, description: The last address of the previous page., schema: {type: string}}
        - {name: search, in: query, description: A part of an address. Letter case is ignored., schema: {type: string}}
        - {name: awake, in: query, description: Give 1 to list only the services that are awake., schema: {type: integer}}
        - $ref: "#/components/parameters/limit"
      responses:
        "200":
          description: One page. `more` is true if there is a further page.
          content:
            application/json:
              schema:
                type: object
                properties:
                  more: {type: boolean}
                  total: {type: integer, description: This and `awake` count all services of the cluster. The filters do not affect them.}
                  awake: {type: integer}
                  services: {type: array, items: {$ref: "#/components/schemas/Service"}}
        default: {$ref: "#/components/responses/Error"}

  /api/services/{address}:
    parameters: [$ref: "#/components/parameters/address"]
    get:
      tags: [operator]
      operationId: getService
      summary: Show a service
      description: The status is 404 if the service has no stored state.
      responses:
        "200":
          description: The service. Unlike the list, this has `next_timer` even if the service is awake.
          content: {application/json: {schema: {$ref: "#/components/schemas/Service"}}}
        default: {$ref: "#/components/responses/Error"}

  /api/services/{address}/state:
    parameters: [$ref: "#/components/parameters/address"]
    get:
      tags: [operator]
      operationId: getServiceState
      summary: Read a service's `state` and `secret`
      description: This request is logged. It does not wake the service.
      parameters: [$ref: "#/components/parameters/pretty"]
      responses:
        "200": {$ref: "#/components/responses/Value"}
        default: {$ref: "#/components/responses/Error"}
    put:
      tags: [operator]
      operationId: setServiceState
      summary: Replace a service's `state`, its `secret` or both
      description: This answers once the service has stored the new state. The status is 400 if the service cannot hold that state.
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
          description: The inboxes. Their items are mail, calls and the results of a room's own requests.
          content:
            application/json:
              schema:
                type: object
                properties:
                  items: {type: integer, description: The items in all inboxes together.}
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
    address: {name: address, in: path, required: true, description: A service's address. Write its slash as %2F., schema: {type: string}}
    pretty: {name: pretty, in: query, description: Give any value to get indented JSON., schema: {type: string}}
    limit: {name: limit, in: query, schema: {type: integer, minimum: 1, maximum: 10000, default: 100}}
    minutes: {name: minutes, in: query, description: How long it lasts. Without this it is permanent., schema: {type: integer, minimum: 1}}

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
      description: The body is the value itself.
      content: {application/json: {schema: {$ref: "#/components/schemas/Value"}}}
    Done:
      description: The change has taken effect. The body says what was done.
      content: {application/json: {schema: {type: object}}}
    Bytes:
      description: Cap'n Proto messages.
      content: {application/octet-stream: {}}
    Player:
      description: The player's current profile.
      content: {application/json: {schema: {$ref: "#/components/schemas/Player"}}}
    Error:
      description: |
        The request has failed, and `error` names the cause.

        | Status | Meaning |
        | --- | --- |
        | 400 | The request is wrong |
        | 401 | The request lacks this API's token |
        | 404 | There is no such endpoint, player, room, service or node |
        | 409 | The present state does not allow it |
        | 413 | The body is too large |
        | 422 | The content or the key does not allow it |
        | 429 | The inbox is full |
        | 503 | The database is unavailable, or no node can take the room |
        | 504 | It has taken too long, and may still take effect |
      content:
        application/json:
          schema:
            type: object
            required: [error]
            properties: {error: {type: string}, problems: {type: array, items: {type: string}}}

  schemas:
    Value: {description: "Any JSON, nested at most 32 deep. docs/game/backend.md says how Lua's values are written as JSON."}
    Balances: {type: object, additionalProperties: {type: integer}}
    Ids: {type: [array, "null"], maxItems: 1000, items: {type: integer}, description: If this is null then the content decides.}
    Seconds: {type: integer, minimum: 1, maximum: 86400, default: 60, description: How many seconds the ticket or the invitation is valid.}
    Sanction:
      type: [object, "null"]
      description: A ban or a mute. It is null if the player has none now.
      properties:
        until: {type: [integer, "null"], description: When it ends. Null if it is permanent.}
        reason: {type: [string, "null"]}
    PlayerSummary:
      type: object
      properties:
        name: {type: string}
        display_name: {type: [string, "null"], description: From the player's last login token.}
        id: {type: [integer, "null"], description: The player's object id while the player is online or in a room.}
        online: {type: boolean}
        node: {type: [string, "null"], description: The node that the player is connected to.}
        room: {type: [integer, "null"]}
        banned: {type: boolean}
        muted: {type: boolean}
        ban: {$ref: "#/components/schemas/Sanction"}
        mute: {$ref: "#/components/schemas/Sanction"}
    Player:
      type: object
      properties:
        name: {type: string}
        display_name: {type: [string, "null"], description: From the player's last login token.}
        id: {type: [integer, "null"], description: The player's object id while the player is online or in a room.}
        online: {type: boolean}
        node: {type: [string, "null"], description: The node that the player is connected to.}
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
          description: The avatar as it was when the player last left a world.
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
        room: {type: [integer, "null"], description: The room that made this entry. Null if the backend made it.}
        key: {type: [string, "null"], description: The key of the backend's transfer. Null if a room made the entry.}
    Node:
      type: object
      properties:
        name: {type: string}
        generation: {type: integer}
        state: {enum: [live, draining, stopping]}
        condition:
          enum: [live, draining, drained, stopping, silent, failing]
          description: |
            The same as `state`, unless one of three more exact words applies. A `drained` node is safe to stop.
            A `silent` node has not reported for 2 s, so its stats are old. A `failing` node cannot store its rooms.
        role: {enum: [both, gateway, rooms]}
        busy: {type: boolean}
        host: {type: string}
        port: {type: integer}
        console: {type: string, description: The URL of its console.}
        pid: {type: integer}
        release: {type: string}
        content: {type: string}
        uptime_ms: {type: integer}
        reported_at: {type: integer, description: When the node last renewed its lease and reported its stats.}
        lease_ms: {type: integer, description: The time that is left of its lease.}
        rooms: {type: integer}
        players: {type: integer, description: The seats that are taken in its rooms.}
        sessions: {type: integer, description: Clients connected to it.}
        links: {type: integer, description: Other nodes that it can talk to.}
        load_us: {type: integer, description: The processor time that its rooms take in microseconds per second.}
        ticks: {type: integer, description: This and the next three are totals since the node started.}
        tick_us: {type: integer}
        frames: {type: integer}
        bytes_sent: {type: integer}
    DeadNode:
      type: object
      properties:
        name: {type: string}
        generation: {type: integer}
        died_at: {type: integer, description: When it last reported.}
        rooms_went_to: {type: object, additionalProperties: {type: integer}, description: How many of its rooms each other node has taken over.}
        rooms_waiting: {type: integer, description: Its rooms that no node has taken yet.}
        back: {type: boolean, description: True if a node of this name is in the cluster again.}
        text: {type: string, description: Why it died and where its rooms went.}
    Room:
      type: object
      properties:
        id: {type: integer}
        name: {type: string}
        blueprint: {type: string}
        kind: {type: string}
        service: {type: boolean, description: True for a service. Its name is then its address.}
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
        bytes: {type: integer, description: The size of its last checkpoint.}
        waiting: {type: integer, description: Items in its inbox.}
        next_timer: {type: [integer, "null"], description: When its next timer is due or its pause after a failure ends. A list has this only for services that sleep.}
        failure: {type: [string, "null"], description: Its last failure. This is cleared when it next falls asleep normally.}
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
        failure: {type: boolean, description: True for a refused action and for a death or a failure.}
    Action:
      type: object
      properties:
        at: {type: integer}
        from: {type: string, description: The operator's address.}
        action: {type: string}
        status: {type: integer}
