import crypto from "node:crypto";
import { syncBuiltinESMExports } from "node:module";

/** Every choice in a run, drawn from its seed. */
export class Dice {
  private pool = Buffer.alloc(0);
  private block = 0;

  constructor(private readonly seed: string) {}

  bytes(count: number): Buffer {
    while (this.pool.length < count) {
      const more = crypto.createHash("shake128", { outputLength: 2048 }).update(`${this.seed} ${this.block++}`);
      this.pool = Buffer.concat([this.pool, more.digest()]);
    }
    const taken = this.pool.subarray(0, count);
    this.pool = this.pool.subarray(count);
    return taken;
  }

  fraction = () => this.bytes(4).readUInt32BE() / 2 ** 32;
  below = (bound: number) => Math.floor(this.fraction() * bound);
  chance = (odds: number) => odds > 0 && this.fraction() < odds;
  pick = <T>(options: readonly T[]) => options[this.below(options.length)] as T;
}

/** Has the ids that Hearth and the sandbox make up follow from the dice, until the function that it returns is called. */
export function seedIds(dice: Dice): () => void {
  const { randomBytes, randomUUID } = crypto;
  const { random } = Math;
  const uuid = () =>
    dice
      .bytes(15)
      .toString("hex")
      .replace(/(.{8})(.{4})(.{3})(.{3})/, "$1-$2-4$3-8$4-");
  const use = (fromCrypto: object, fromMath: object) => {
    Object.assign(crypto, fromCrypto);
    Object.assign(Math, fromMath);
    syncBuiltinESMExports();
  };
  use({ randomBytes: (count: number) => dice.bytes(count), randomUUID: uuid }, { random: dice.fraction });
  return () => use({ randomBytes, randomUUID }, { random });
}
