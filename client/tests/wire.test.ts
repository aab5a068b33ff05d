import { Message, Pointer } from "capnp-es";
import { expect, test } from "vitest";
import { ServerMessage } from "../src/generated/protocol.js";
import { Decoder } from "../src/wire.js";

function announcement(text: string): Buffer {
  const message = new Message();
  message.initRoot(ServerMessage).announcement = text;
  const packed = Buffer.from(message.toPackedArrayBuffer());
  const header = Buffer.alloc(4);
  header.writeUInt32LE(packed.length);
  return Buffer.concat([header, packed]);
}

test("a stream gives the same messages wherever it is cut", () => {
  const texts = ["one", "", "drei Äpfel ".repeat(20), "four"];
  const stream = Buffer.concat(texts.map(announcement));
  for (let size = 1; size <= stream.length; ++size) {
    const decoder = new Decoder();
    const read: string[] = [];
    for (let at = 0; at < stream.length; at += size) {
      for (const message of decoder.feed(stream.subarray(at, at + size))) {
        read.push(message.announcement);
      }
    }
    expect(read).toEqual(texts);
  }
});

test("a length beyond the limit is refused before its bytes come", () => {
  expect(() => [...new Decoder().feed(new Uint8Array([0, 0, 0, 0x7f]))]).toThrow("too long");
});

test("a kept message can be read without end", () => {
  const [message] = new Decoder().feed(announcement("kept"));
  if (!message) throw new Error("nothing was decoded");
  // By default, capnp-es allows 64 MiB of reads, and charges 8 bytes for each pointer.
  for (let reads = 0; reads <= (64 << 20) / 8; ++reads) new Pointer(message.segment, 0);
  expect(message.announcement).toBe("kept");
});
