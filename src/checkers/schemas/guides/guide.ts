// What sampled builds cannot tell: the exact release that dropped a type, and what takes its place.

export interface RemovingRelease {
  /** The first release without the types. */
  readonly release: string;
  /** Default: all that the samples lose around this release, and that no other entry names. */
  readonly types?: string;
  /** The release that has them again. */
  readonly restored?: string;
  /** For a provider with several editions: the only one that lost them. */
  readonly provider?: string;
  /** The upgrade guide, or else the changelog or the source. */
  readonly link: string;
}

/** Type names lack the provider's prefix, and a list of them is separated by white space. */
export interface Guide {
  readonly removals: readonly RemovingRelease[];
  /** Only types that can manage the same object. A replacement that needs a new object is no successor. */
  readonly successors?: Readonly<Record<string, string>>;
  /** The types whose successors accept a `moved` block, and the first release that does. */
  readonly movable?: { readonly since: string; readonly types: string };
  /** For a type whose objects can be neither moved nor imported while an attribute is set, that attribute. */
  readonly blockedBy?: Readonly<Record<string, string>>;
  /** Sentences to add to the advice. */
  readonly remarks?: Readonly<Record<string, string>>;
}

export const fileIn =
  (repository: string) =>
  (ref: string, path: string): string =>
    `https://github.com/${repository}/blob/${ref}/${path}`;
