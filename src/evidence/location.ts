export interface Location {
  readonly file: string;
  readonly line: number;
}
