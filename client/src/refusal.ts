/** Why a request, an input or a connection failed. Every promise of the SDK rejects with one. */
export class Refusal extends Error {
  override readonly name = "Refusal";

  constructor(
    /** A name that code can compare, such as "roomFull" or "onCooldown". */
    readonly reason: string,
    /** An explanation for people to read. It may be empty. */
    readonly detail = "",
  ) {
    super(detail ? `${reason}: ${detail}` : reason);
  }
}
