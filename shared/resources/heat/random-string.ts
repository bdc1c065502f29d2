import { DIGITS, LOWERCASE, type Requirement, randomText, UPPERCASE } from "../random-text.ts";
import { defineResource } from "../resource-type.ts";
import { integer, list, record, string } from "../schema.ts";

const CLASSES = {
  lettersdigits: LOWERCASE + UPPERCASE + DIGITS,
  letters: LOWERCASE + UPPERCASE,
  lowercase: LOWERCASE,
  uppercase: UPPERCASE,
  digits: DIGITS,
  hexdigits: `${DIGITS}ABCDEF`,
  octdigits: "01234567",
};
const CLASS_NAMES = Object.keys(CLASSES) as (keyof typeof CLASSES)[];
const DEFAULT_CLASSES = [{ class: "lettersdigits", min: 1 }] as const;

const min = integer("How many of them the string must have.", { default: 1, min: 1, max: 512 });

export const randomString = defineResource({
  name: "OS::Heat::RandomString",
  description: "A random string, such as a password. It is made once, and kept until a property changes.",
  properties: {
    length: integer("The number of characters.", { default: 32, min: 1, max: 512 }),
    sequence: string("One class of characters. An older form of character_classes.", { allowed: CLASS_NAMES }),
    character_classes: list(
      "Named sets of characters to draw from.",
      record("A set.", { class: string("Its name.", { default: "lettersdigits", allowed: CLASS_NAMES }), min }),
      { default: DEFAULT_CLASSES },
    ),
    character_sequences: list(
      "Further characters to draw from.",
      record("A set.", { sequence: string("The characters.", { required: true, min: 1 }), min }),
    ),
    salt: string("Any text. Change it to get a new string."),
  },
  attributes: { value: { description: "The string.", secret: true } },
  cloudFree: true,

  async deploy(context, { length, sequence, character_classes, character_sequences }) {
    const classes = sequence && character_classes === DEFAULT_CLASSES ? [] : character_classes;
    const requirements: Requirement[] = [
      ...classes.map((one) => ({ characters: CLASSES[one.class], min: one.min })),
      ...(sequence ? [{ characters: CLASSES[sequence], min: 1 }] : []),
      ...character_sequences.map((one) => ({ characters: one.sequence, min: one.min })),
    ];
    if (requirements.length === 0) {
      throw context.invalid("InvalidProperty", "It has no characters to draw from.", ["character_classes"]);
    }
    const least = requirements.reduce((sum, one) => sum + one.min, 0);
    if (least > length) {
      throw context.invalid("InvalidProperty", `Its length must be at least ${least}, the sum of the minimums.`, [
        "length",
      ]);
    }
    const value = await context.choose("value", () => randomText(length, requirements));
    return {
      id: context.physicalName,
      reference: value,
      secretReference: true,
      attributes: new Map([["value", value]]),
    };
  },
});
