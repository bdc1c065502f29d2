/** The console's files by name. The build puts them here, so that a bundle needs nothing beside it. */
export const CONSOLE_FILES: ReadonlyMap<string, string> = new Map();
