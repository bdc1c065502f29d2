import { randomInt } from "node:crypto";

export const DIGITS = "0123456789";
export const LOWERCASE = "abcdefghijklmnopqrstuvwxyz";
export const UPPERCASE = LOWERCASE.toUpperCase();

export interface Requirement {
  readonly characters: string;
  readonly min: number;
}

export function randomText(length: number, requirements: readonly Requirement[]): string {
  const required = requirements.flatMap(({ characters, min }) => draw(characters, min));
  const rest = draw(requirements.map(({ characters }) => characters).join(""), length - required.length);
  const shuffled: string[] = [];
  for (const character of [...required, ...rest]) shuffled.splice(randomInt(shuffled.length + 1), 0, character);
  return shuffled.join("");
}

function draw(characters: string, count: number): string[] {
  const distinct = [...new Set(characters)];
  return Array.from({ length: count }, () => distinct[randomInt(distinct.length)] ?? "");
}
