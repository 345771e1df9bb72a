// The one format of Standoff's files: a line that names it, a line of JSON, then any floats.
import { existsSync, mkdirSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { codeOf, InputError, MentalizeError, messageOf } from "../base/errors.js";
import { sha256 } from "../base/hash.js";

const FORMAT = 1;
const FIRST_LINE = /^mentalize-standoff (\d+) ([0-9a-f]{64})\n/;

/** Replaces the file all at once, so that a crash leaves the old one whole. */
export function writeRecord(file: string, record: unknown, floats: Float32Array = new Float32Array()): void {
  const json = Buffer.from(`${JSON.stringify(record)}\n`);
  const body = Buffer.concat([json, new Uint8Array(floats.buffer, floats.byteOffset, floats.byteLength)]);
  const draft = `${file}.${process.pid}.tmp`;
  try {
    mkdirSync(dirname(file), { recursive: true });
    const firstLine = Buffer.from(`mentalize-standoff ${FORMAT} ${sha256(body)}\n`);
    writeFileSync(draft, Buffer.concat([firstLine, body]), { flush: true });
    renameSync(draft, file);
  } catch (cause) {
    if (existsSync(draft)) rmSync(draft);
    throw new MentalizeError(`cannot write ${file}: ${messageOf(cause)}`, { cause });
  }
}

/** What was written, or undefined where there is no such file. `fix` says what to do about a damaged one. */
export function readRecord<T>(file: string, fix: string): { record: T; floats: Float32Array } | undefined {
  let bytes: Buffer;
  try {
    bytes = readFileSync(file);
  } catch (cause) {
    if (codeOf(cause) === "ENOENT") return undefined;
    throw new InputError({ file, problem: `cannot be read: ${messageOf(cause)}`, cause });
  }
  const [firstLine = "", format, checksum] = FIRST_LINE.exec(bytes.toString("latin1", 0, 100)) ?? [];
  if (format && Number(format) !== FORMAT) {
    const problem = `has format ${format}, and this version of mentalize reads format ${FORMAT}`;
    throw new InputError({ file, problem, fix: "Use the version that wrote it." });
  }
  const body = bytes.subarray(firstLine.length);
  if (checksum !== sha256(body))
    throw new InputError({ file, problem: "is damaged: its checksum does not match", fix });
  const end = body.indexOf("\n");
  // The copy aligns the floats.
  return {
    record: JSON.parse(body.toString("utf8", 0, end)),
    floats: new Float32Array(new Uint8Array(body.subarray(end + 1)).buffer),
  };
}
