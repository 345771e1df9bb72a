import { join } from "node:path";
import { crc32, deflateSync } from "node:zlib";
import { zipSync } from "fflate";
import { describe, expect, it } from "vitest";
import { cardOf } from "../../src/characters/cards/card.js";
import { filled } from "../../src/characters/cards/macros.js";
import { InputError, readCard } from "../../src/index.js";
import { scratch } from "../support/cli.js";

const V1 = { name: "Zoë", description: "A smith.\r\n很高。", personality: null, first_mes: "Hello." };
const V2 = { spec: "chara_card_v2", name: "Stale", data: { ...V1, tags: "a, b", creator_notes: "NOTES" } };
const bytes = (...parts) => Buffer.concat(parts.map((part) => Buffer.from(part)));
const base64 = (card) => Buffer.from(JSON.stringify(card)).toString("base64");

function chunk(type, ...parts) {
  const body = bytes(type, ...parts);
  const whole = bytes("0000", body, "0000");
  whole.writeUInt32BE(body.length - 4);
  whole.writeUInt32BE(crc32(body), whole.length - 4);
  return whole;
}

const png = (...chunks) =>
  bytes([0x89], "PNG\r\n\x1a\n", chunk("IHDR", Buffer.alloc(13)), chunk("IDAT", "pixels"), ...chunks, chunk("IEND"));

const read = (content, name = "card.png", onWarning = undefined) =>
  readCard(join(scratch({ [name]: content }), name), { onWarning });

describe("a card is read", () => {
  it.each([
    ["as V1 JSON with a byte-order mark", `\uFEFF${JSON.stringify(V1)}`],
    ["as V2, whose data wins", JSON.stringify(V2)],
    ["as a later version with unknown fields", JSON.stringify({ spec: "chara_card_v9", data: { ...V1, new: 1 } })],
    ["as Pygmalion's", JSON.stringify({ char_name: "Zoë", char_persona: V1.description, char_greeting: "Hello." })],
    ["from tEXt, among other chunks", png(chunk("tEXt", "Software\0x"), chunk("tEXt", "Chara\0", base64(V2)))],
    [
      "from ccv3 before chara",
      png(chunk("tEXt", "ccv3\0", base64(V2)), chunk("tEXt", "chara\0", base64({ name: "Old" }))),
    ],
    ["from zTXt", png(chunk("zTXt", "chara\0\0", deflateSync(base64(V2))))],
    ["from iTXt", png(chunk("iTXt", "chara\0\0\0en\0\0", base64(V2)))],
    ["from compressed iTXt", png(chunk("iTXt", "chara\0\x01\0\0\0", deflateSync(base64(V2))))],
    ["from charx", zipSync({ "assets/card.json": bytes("{}"), "card.json": bytes(JSON.stringify(V2)) })],
  ])("%s, whatever the file's name", async (_, content) => {
    const card = await read(content);
    expect(card).toMatchObject({ name: "Zoë", description: "A smith.\n很高。", personality: "", first_mes: "Hello." });
    expect(JSON.stringify(card)).not.toContain("NOTES");
    expect(cardOf(card)).toEqual(card);
  });

  it("under its file's name if it has none, with warnings for that and for unknown macros", async () => {
    const warnings = [];
    const content = JSON.stringify({ name: " ", description: "It is {{time}}, {{user}}." });
    expect((await read(content, "Old Tom.json", (warning) => warnings.push(warning))).name).toBe("Old Tom");
    expect(warnings).toEqual([expect.stringContaining("has no name"), expect.stringMatching(/: \{\{time\}\}$/)]);
  });
});

describe("a bad card is refused with its file and the cause", () => {
  const huge = Buffer.alloc(17 * 2 ** 20, "A");
  const packed = deflateSync(huge, { level: 1 });
  const lyingZip = Buffer.from(zipSync({ "card.json": huge }, { level: 1 }));
  lyingZip.writeUInt32LE(10, 22);

  it.each([
    ["an image with none", png(), /holds no character card/],
    ["a WebP", bytes("RIFF\0\0\0\0WEBPVP8 "), /WebP image/],
    [
      "a chunk that claims 4 GB",
      bytes(png().subarray(0, 33), [255, 255, 255, 255], "tEXtchara\0"),
      /byte 33: .*cut off/,
    ],
    ["an oversized chunk", png(chunk("tEXt", "chara\0", huge)), /tEXt chunk "chara": .*16 MiB/],
    ["a compressed bomb", png(chunk("zTXt", "chara\0\0", packed)), /unpacked, .*16 MiB/],
    ["a damaged compressed chunk", png(chunk("zTXt", "chara\0\0", "junk")), /cannot be unpacked/],
    ["a zip that lies about its size", lyingZip, /card.json: unpacked, .*16 MiB/],
    ["a zip with no card", zipSync({ "a.txt": bytes("a") }), /no card.json/],
    ["an empty file", "", /is empty/],
    ["other JSON", "[1]", /not a character card/],
    ["a field of the wrong type", '{"name":"A","description":{}}', /description: .*expected string/],
  ])("%s", async (_, content, cause) => {
    const error = await read(content).catch((thrown) => thrown);
    expect(error).toBeInstanceOf(InputError);
    expect(error.file).toMatch(/card\.png$/);
    expect(error.message).toMatch(cause);
  });
});

describe("macros", () => {
  const fill = (text, more) => filled(text, { char: "$&Ana", user: "Bo", ...more });
  const overTurns = (text) => new Set(Array.from({ length: 40 }, (_, turn) => fill(text, { turn })));

  it("fill names in any case, drop comments, and leave what is unknown", () => {
    expect(fill("{{CHAR}} <bot> <Char> {{User}} <USER>")).toBe("$&Ana $&Ana $&Ana Bo Bo");
    expect(fill("a{{// {{char}} }}{{comment: x}}{{hidden_key:x}}{{reverse:cb}} {{process.exit()}}")).toBe(
      "abc {{process.exit()}}",
    );
    expect(fill("{{original}}!", { original: "Ours" })).toBe("Ours!");
  });

  it("draw anew each turn, but for pick", () => {
    expect(overTurns("{{random:a\\,b,{{user}}}}")).toEqual(new Set(["a,b", "Bo"]));
    expect(overTurns("{{random::a,b::c}}")).toEqual(new Set(["a,b", "c"]));
    expect(overTurns("{{roll:d3}}")).toEqual(new Set(["1", "2", "3"]));
    expect(overTurns("{{pick:a,b,c}}").size).toBe(1);
  });

  it("finish on text that is built to be slow", () => {
    for (const text of ["{{".repeat(200_000), `{{${" ".repeat(400_000)}`, `{{a${" ".repeat(400_000)}}}`]) {
      expect(fill(text) === text).toBe(true);
    }
  });
});
