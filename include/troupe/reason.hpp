#pragma once

/// The reasons that the server gives when it refuses a request, or ends a visit or a connection.
/// docs/reference/protocol.md explains each. A kind of room adds the refusals of its own rules.
namespace troupe::reason {

// A request or an input is refused.
inline constexpr const char* no_such_room = "noSuchRoom";
inline constexpr const char* room_full = "roomFull";
inline constexpr const char* room_locked = "roomLocked";
inline constexpr const char* portal_required = "portalRequired";
inline constexpr const char* copies_not_allowed = "copiesNotAllowed";
inline constexpr const char* private_room = "privateRoom";
inline constexpr const char* not_in_room = "notInRoom";
inline constexpr const char* already_in_room = "alreadyInRoom";
inline constexpr const char* request_pending = "requestPending";
inline constexpr const char* no_room_host = "noRoomHost";
inline constexpr const char* store_unavailable = "storeUnavailable";
inline constexpr const char* busy = "busy";
inline constexpr const char* too_many_rooms = "tooManyRooms";
inline constexpr const char* ticket_required = "ticketRequired";
inline constexpr const char* muted = "muted";
inline constexpr const char* bad_name = "badName";
inline constexpr const char* bad_chat = "badChat";
inline constexpr const char* too_many_chats = "tooManyChats";
inline constexpr const char* bad_message = "badMessage";
inline constexpr const char* unknown_message = "unknownMessage";
inline constexpr const char* script_error = "scriptError";

// A call to a service fails. The call has not run, except perhaps after `outcome_unknown`.
inline constexpr const char* no_such_service = "noSuchService";
inline constexpr const char* too_many_calls = "tooManyCalls";
inline constexpr const char* too_many_services = "tooManyServices";
inline constexpr const char* service_failed = "serviceFailed";
inline constexpr const char* outcome_unknown = "outcomeUnknown";

// A room's transfer is refused.
inline constexpr const char* unknown_account = "unknownAccount";
inline constexpr const char* insufficient_balance = "insufficientBalance";
inline constexpr const char* balance_too_large = "balanceTooLarge";
inline constexpr const char* too_many_items = "tooManyItems";

// A player's visit to a room ends.
inline constexpr const char* asked = "asked";
inline constexpr const char* portal = "portal";
inline constexpr const char* summoned = "summoned";
inline constexpr const char* finished = "finished";
inline constexpr const char* timed_out = "timedOut";
inline constexpr const char* room_closed = "roomClosed";
inline constexpr const char* room_failed = "roomFailed";
inline constexpr const char* seat_lost = "seatLost";

// A connection ends.
inline constexpr const char* malformed = "malformed";
inline constexpr const char* too_large = "tooLarge";
inline constexpr const char* wrong_version = "wrongVersion";
inline constexpr const char* login_required = "loginRequired";
inline constexpr const char* guests_not_allowed = "guestsNotAllowed";
inline constexpr const char* bad_token = "badToken";
inline constexpr const char* name_taken = "nameTaken";
inline constexpr const char* issuer_unavailable = "issuerUnavailable";
inline constexpr const char* resume_expired = "resumeExpired";
inline constexpr const char* replaced = "replaced";
inline constexpr const char* kicked = "kicked";
inline constexpr const char* banned = "banned";
inline constexpr const char* too_many_connections = "tooManyConnections";
inline constexpr const char* silent = "silent";
inline constexpr const char* flooding = "flooding";
inline constexpr const char* too_slow = "tooSlow";
inline constexpr const char* draining = "draining";
inline constexpr const char* node_lost = "nodeLost";
inline constexpr const char* room_unreachable = "roomUnreachable";

}  // namespace troupe::reason
