const ABSOLUTE = /^(?:[/\\]|[A-Za-z]:)/;

/** Where to look for an included file, in order: beside the file that includes it, then in each `-I` directory. */
export function includeCandidates(name: string, includer: string, directories: readonly string[]): string[] {
  if (ABSOLUTE.test(name)) return [name];
  const beside = includer.slice(0, Math.max(includer.lastIndexOf("/"), includer.lastIndexOf("\\")) + 1);
  const prefixes = [beside, ...directories.map((directory) => directory.replace(/([^/\\])$/, "$1/"))];
  // `..` is left for the file system to follow: it alone knows where a symbolic link leads.
  return prefixes.map((prefix) => prefix + name.replace(/^(?:\.\/)+/, ""));
}
