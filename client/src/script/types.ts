// How a game gives types to its scripted rooms.

/**
 * The type of anything that a game has not described. Like a result of JSON.parse, it is unchecked.
 */
// eslint-disable-next-line @typescript-eslint/no-explicit-any
export type Untyped = any;

/** A game's types, as in `client.join<Race>("race")`. Nothing checks them against the script. */
export interface Game {
  /** `room.state` */
  state?: unknown;
  /** `player.view` */
  view?: unknown;
  /** For each handler `on.NAME`, a function from the client's message to the answer. */
  handlers?: object;
  /** For each name that the script sends or broadcasts, the message. */
  messages?: object;
}

export type HandlerName<G extends Game> = keyof G["handlers"] & string;

type Handler<G extends Game, Name> = G["handlers"][Name & keyof G["handlers"]];

/** `Then` if the type is `Untyped`, and otherwise `Else`. */
type IfUntyped<Type, Then, Else> = 0 extends 1 & Type ? Then : Else;

export type ArgumentsOf<G extends Game, Name> = IfUntyped<
  G["handlers"],
  [message?: Untyped],
  Handler<G, Name> extends (...message: infer Arguments) => unknown ? Arguments : never
>;

export type AnswerOf<G extends Game, Name> = IfUntyped<
  G["handlers"],
  Untyped,
  Handler<G, Name> extends (message: never) => infer Answer ? Answer : never
>;

/** The arguments of the event `message`. Comparing the name narrows the message. */
export type MessageOf<G extends Game> =
  IfUntyped<
    G["messages"],
    [name: string, message: Untyped],
    {
      [Name in keyof G["messages"]]: [name: Name, message: G["messages"][Name]];
    }[keyof G["messages"]]
  > extends infer Arguments extends unknown[]
    ? Arguments
    : never;

/** Keys separated by dots, or an array of keys if one may contain a dot. `*` matches any key. */
export type Path = string | readonly (string | number)[];

type Entry<Table, Key> = Table extends readonly (infer Item)[]
  ? Item
  : Key extends keyof Table
    ? NonNullable<Table[Key]>
    : string extends Key
      ? NonNullable<Table[keyof Table]>
      : Key extends "*" | number | `${number}`
        ? NonNullable<Table[keyof Table]>
        : unknown;

/** The type of what a path leads to. */
export type At<Table, P> = IfUntyped<
  Table,
  Untyped,
  P extends `${infer Key}.${infer Rest}`
    ? At<Entry<Table, Key>, Rest>
    : P extends readonly [infer Key, ...infer Rest]
      ? At<Entry<Table, Key>, Rest>
      : P extends readonly [] | ""
        ? Table
        : Entry<Table, P>
>;
