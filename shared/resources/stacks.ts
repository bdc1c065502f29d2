/** The project's other root stacks. */
export type Stacks = object;
