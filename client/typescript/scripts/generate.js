// Writes src/generated/wire.ts from wire.proto and its imports. With --check it only says whether that is fresh.
// It reads the part of proto3 that those files use, and stops at any line that it does not understand.

import { existsSync, readFileSync, writeFileSync } from "node:fs";
import process from "node:process";
import { URL } from "node:url";

/**
 * @typedef {{ name: string, number: number, comments: string[], type?: string, label?: string, oneof?: string }} Member
 * @typedef {{ kind: string, name: string, comments: string[], members: Member[] }} Definition
 */

const PROTO = new URL("../../../proto/", import.meta.url);
const OUTPUT = new URL("../src/generated/wire.ts", import.meta.url);

/** Each scalar's type in TypeScript, and its default. */
const SCALARS = new Map([
  ["int32", ["number", "0"]],
  ["uint32", ["number", "0"]],
  ["sint32", ["number", "0"]],
  ["uint64", ["bigint", "0n"]],
  ["sint64", ["bigint", "0n"]],
  ["fixed64", ["bigint", "0n"]],
  ["bool", ["boolean", "false"]],
  ["string", ["string", '""']],
  ["bytes", ["Uint8Array", "new Uint8Array(0)"]],
]);

/** @type {Map<string, Definition>} */
const definitions = new Map();

/** @param {string} name */
const camelCase = (name) => name.replace(/_(.)/g, (_, letter) => letter.toUpperCase());

/** @param {string} file @param {Set<string>} seen */
function readProto(file, seen) {
  if (seen.has(file)) return;
  seen.add(file);
  let comments = [];
  let definition;
  let oneof;
  for (const [index, written] of readFileSync(new URL(file, PROTO), "utf8").split("\n").entries()) {
    const line = written.trim();
    let match;
    if (line.startsWith("//")) {
      comments.push(line.slice(2).trim());
      continue;
    }
    if ((match = /^import "(.+)";$/.exec(line))) {
      readProto(match[1], seen);
    } else if (!definition && (match = /^(message|enum) (\w+) \{(\})?$/.exec(line))) {
      definitions.set(match[2], { kind: match[1], name: match[2], comments, members: [] });
      definition = match[3] ? undefined : definitions.get(match[2]);
    } else if ((match = /^oneof (\w+) \{$/.exec(line))) {
      oneof = camelCase(match[1]);
    } else if (line === "}") {
      if (!oneof) definition = undefined;
      oneof = undefined;
    } else if (definition && (match = /^(?:(repeated|optional) )?(?:(\w+) )?(\w+) = (\d+);$/.exec(line))) {
      const [, label, type, name, number] = match;
      const member = { name: type ? camelCase(name) : name, number: Number(number), comments };
      definition.members.push({ ...member, type, label, oneof });
    } else if (!/^((syntax|package|reserved) .*;)?$/.test(line)) {
      throw new Error(`${file}:${index + 1}: cannot read '${line}'`);
    }
    comments = [];
  }
}

/** @param {{ comments: string[] }} commented @param {string} indent */
const docOf = ({ comments }, indent) =>
  comments.length > 0 ? [`${indent}/** ${comments.join(" ")} */`] : [];

/** How a field's type is written in an interface, in a table and as a default, which a message does not have. @param {Member} field */
function formsOf({ name, type }) {
  const scalar = SCALARS.get(type);
  if (scalar) return { declared: scalar[0], coded: `"${type}"`, blank: scalar[1] };
  if (!definitions.has(type))
    throw new Error(`the field '${name}' has the type '${type}', which the codec lacks`);
  if (definitions.get(type).kind === "enum") return { declared: type, coded: '"int32"', blank: "0" };
  return { declared: type, coded: `${type}Schema` };
}

/** @param {Definition} definition */
function writeEnum({ name, members }) {
  const prefix = `${name.replace(/(?<=.)[A-Z]/g, "_$&").toUpperCase()}_`;
  const values = members.flatMap((value) => [
    ...docOf(value, "  "),
    `  ${value.name.replace(prefix, "")} = ${value.number},`,
  ]);
  return [`export enum ${name} {`, ...values, "}"];
}

/** @param {Definition} definition */
function writeMessage({ name, members }) {
  const declarations = [];
  const blanks = [];
  const rows = [];
  for (const [index, field] of members.entries()) {
    const { declared, coded, blank } = formsOf(field);
    if (field.oneof) {
      if (members[index - 1]?.oneof !== field.oneof) {
        declarations.push(`  ${field.oneof}:`, "    | { case: undefined; value?: undefined }");
        blanks.push(`${field.oneof}: { case: undefined }`);
      }
      declarations.push(...docOf(field, "    "), `    | { case: "${field.name}"; value: ${declared} }`);
    } else {
      const isList = field.label === "repeated";
      const isOptional = !isList && (field.label === "optional" || !blank);
      const declaration = `  ${field.name}${isOptional ? "?" : ""}: ${declared}${isList ? "[]" : ""};`;
      declarations.push(...docOf(field, "  "), declaration);
      if (!isOptional) blanks.push(`${field.name}: ${isList ? "[]" : blank}`);
    }
    const more = field.oneof ? `, "oneof", "${field.oneof}"` : field.label ? `, "${field.label}"` : "";
    rows.push(`  [${field.number}, "${field.name}", ${coded}${more}],`);
  }
  const type = `MessageType<${name}>`;
  return [
    ...[`export interface ${name} {`, ...declarations, "}", ""],
    `export const ${name}Schema: ${type} = new ${type}("${name}", () => ({ ${blanks.join(", ")} }), () => [`,
    ...rows,
    "]);",
  ];
}

readProto("phalanx/v1/wire.proto", new Set());
const text = [
  "// `npm run generate` writes this file from proto/phalanx/v1. Do not edit it.",
  "",
  'import { MessageType } from "../protobuf.js";',
  ...[...definitions.values()].flatMap((definition) => [
    "",
    ...docOf(definition, ""),
    ...(definition.kind === "enum" ? writeEnum(definition) : writeMessage(definition)),
  ]),
  "",
].join("\n");

if (!process.argv.includes("--check")) {
  writeFileSync(OUTPUT, text);
} else if (!existsSync(OUTPUT) || readFileSync(OUTPUT, "utf8").replaceAll("\r\n", "\n") !== text) {
  process.stderr.write("src/generated/wire.ts does not match the .proto files: run `npm run generate`\n");
  process.exitCode = 1;
}
