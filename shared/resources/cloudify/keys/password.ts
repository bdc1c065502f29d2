import { DIGITS, LOWERCASE, randomText, UPPERCASE } from "../../random-text.ts";
import { boolean, integer, string } from "../../schema.ts";
import type { Task } from "../task.ts";
import { reusableSecret, writeSecret } from "./secret.ts";
import { readSettings } from "./settings.ts";

const SYMBOLS = "!\"#$%&'()*+,-./:;<=>?@[\\]^_`{|}~";

const fewest = integer("The fewest of these characters, or -1 for none at all.", { default: 0, min: -1 });

const SETTINGS = {
  length: integer("The number of characters.", { default: 8, min: 6, max: 512 }),
  uppercase: fewest,
  lowercase: fewest,
  digits: fewest,
  symbols: fewest,
  secret_name: string("Its name in the store."),
  use_secret_if_exists: boolean("Whether a secret of that name is used, if there is one.", { default: false }),
};

export const createPassword: Task = {
  names: ["cloudify_types.password_secret.create"],
  async run(turn) {
    const { context, self } = turn;
    const settings = readSettings(turn, SETTINGS);
    const {
      length,
      uppercase,
      lowercase,
      digits,
      symbols,
      secret_name: given,
      use_secret_if_exists: reuses,
    } = settings;
    const invalid = (message: string): Error => context.invalid("InvalidProperty", message);
    const requirements = [
      { characters: UPPERCASE, min: uppercase },
      { characters: LOWERCASE, min: lowercase },
      { characters: DIGITS, min: digits },
      { characters: SYMBOLS, min: symbols },
    ].filter(({ min }) => min >= 0);
    const least = requirements.reduce((sum, { min }) => sum + min, 0);
    if (requirements.length === 0) throw invalid("It has no characters to draw from: all four kinds are -1.");
    if (least > length) throw invalid(`length must be at least ${least}, the sum of the minimums.`);
    if (reuses && !given) throw invalid("use_secret_if_exists needs a secret_name.");

    const name = given || `ps_${context.stackName}_${self.id}`;
    const owner = reuses ? "" : self.id;
    const reused = reuses ? await reusableSecret(context, owner, name) : undefined;
    const choice = `password ${[name, length, uppercase, lowercase, digits, symbols]}`;
    const value = reused ?? (await context.choose(choice, () => randomText(length, requirements)));
    context.conceal([value]);
    if (reused === undefined) await writeSecret(context, owner, { name, value });
    self.set("password", value, { secret: true });
  },
};
