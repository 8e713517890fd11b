/** Apart from the schemas, so that the command line can know it without loading them. */
export const MAX_IMPORT_MB = 200;
