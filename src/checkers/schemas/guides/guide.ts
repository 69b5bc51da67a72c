// Facts that sampled builds cannot give: the exact release that removed a type, and what replaces the type.

export interface RemovingRelease {
  /** The first release without the types. */
  readonly release: string;
  /** The default is every type that disappears from the samples around this release, and that no other entry names. */
  readonly types?: string;
  /** The release that has them again. */
  readonly restored?: string;
  /** Set this if only one of a provider's editions removed the types. */
  readonly provider?: string;
  /** The upgrade guide, or else the changelog or the source. */
  readonly link: string;
}

/** Type names are written without the provider's prefix, and lists of them are separated by white space. */
export interface Guide {
  readonly removals: readonly RemovingRelease[];
  /** Only types that can manage the same object. A replacement that needs a new object is no successor. */
  readonly successors?: Readonly<Record<string, string>>;
  /** The types whose successors accept a `moved` block, and the first release that does. */
  readonly movable?: { readonly since: string; readonly types: string };
  /** By type, the attribute that keeps an object from being moved or imported while it is set. */
  readonly blockedBy?: Readonly<Record<string, string>>;
  /** Sentences to add to the advice. */
  readonly remarks?: Readonly<Record<string, string>>;
}

export const fileIn =
  (repository: string) =>
  (ref: string, path: string): string =>
    `https://github.com/${repository}/blob/${ref}/${path}`;
