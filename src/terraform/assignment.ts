/** The name in `NAME=VALUE`, as `-var` and `-backend-config` take it. */
export const variableNameOf = (assignment: string): string => assignment.split('=', 1)[0] as string;
