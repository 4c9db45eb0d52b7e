import * as z from "zod";
import type { JsonType, SchemaObject } from "./json-schema.js";

const TYPE_NAMES: Record<JsonType, string> = {
  null: "null",
  boolean: "a boolean",
  integer: "an integer",
  number: "a number",
  string: "a string",
  array: "an array",
  object: "an object",
};

export function typeOf(value: unknown): JsonType {
  if (value === null) return "null";
  return Array.isArray(value) ? "array" : (typeof value as JsonType);
}

/** `must be a string or null, not a number`. */
export function wrongType(types: readonly JsonType[], value: unknown): string {
  return `must be ${types.map((type) => TYPE_NAMES[type]).join(" or ")}, not ${TYPE_NAMES[typeOf(value)]}`;
}

export function counted(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}

/** The keywords for strings. Lengths count code points, as JSON Schema and Python do. */
export function stringSchema({ minLength, maxLength, pattern }: SchemaObject): z.ZodType {
  let schema = z.string();
  if (minLength !== undefined) {
    const longEnough = (text: string) => text.length >= 2 * minLength || codePoints(text) >= minLength;
    schema = schema.refine(longEnough, `must have at least ${counted(minLength, "character")}`);
  }
  if (maxLength !== undefined) {
    const shortEnough = (text: string) => text.length <= maxLength || codePoints(text) <= maxLength;
    schema = schema.refine(shortEnough, `must have at most ${counted(maxLength, "character")}`);
  }
  if (pattern !== undefined) schema = schema.regex(new RegExp(pattern, "u"), `must match the pattern ${pattern}`);
  return schema;
}

export function numberSchema(keywords: SchemaObject, wholeOnly: boolean): z.ZodType {
  const { minimum, maximum, exclusiveMinimum, exclusiveMaximum, multipleOf } = keywords;
  let schema = z.number();
  if (wholeOnly) schema = schema.refine(Number.isInteger, "must be an integer, not a fraction");
  if (minimum !== undefined) schema = schema.gte(minimum, `must be at least ${minimum}`);
  if (maximum !== undefined) schema = schema.lte(maximum, `must be at most ${maximum}`);
  if (exclusiveMinimum !== undefined) schema = schema.gt(exclusiveMinimum, `must be more than ${exclusiveMinimum}`);
  if (exclusiveMaximum !== undefined) schema = schema.lt(exclusiveMaximum, `must be less than ${exclusiveMaximum}`);
  if (multipleOf !== undefined) {
    schema = schema.refine((value) => isMultiple(value, multipleOf), `must be a multiple of ${multipleOf}`);
  }
  return schema;
}

function codePoints(text: string): number {
  let count = 0;
  for (let at = 0; at < text.length; count++) at += (text.codePointAt(at) ?? 0) > 0xffff ? 2 : 1;
  return count;
}

/** Divides the decimals as they are written, since in binary 19.99 is no multiple of 0.01. */
function isMultiple(value: number, step: number): boolean {
  if (Number.isSafeInteger(value) && Number.isSafeInteger(step)) return value % step === 0;
  const [dividend, divisor] = [decimalOf(value), decimalOf(step)];
  const least = Math.min(dividend.exponent, divisor.exponent);
  const scaled = ({ digits, exponent }: Decimal) => digits * 10n ** BigInt(exponent - least);
  return scaled(dividend) % scaled(divisor) === 0n;
}

interface Decimal {
  digits: bigint;
  exponent: number;
}

function decimalOf(value: number): Decimal {
  const [mantissa = "", exponent] = value.toExponential().split("e");
  const [whole = "", fraction = ""] = mantissa.split(".");
  return { digits: BigInt(whole + fraction), exponent: Number(exponent) - fraction.length };
}
