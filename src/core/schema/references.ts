import { unescape as unescapeUri } from "node:querystring";
import { InputError } from "../base/input-error.js";
import { isObject, type Json, type JsonObject } from "../base/json.js";
import { child, valueAt } from "../base/pointer.js";
import { mapSubschemas } from "./flavours.js";

/** Ends in the name of no real host. Nothing is ever fetched from it, or from anywhere else. */
const rootUri = "https://tool.invalid/parameters";

export interface Scope {
  uri: string;
  /** 4, 6, 7, 2019 or 2020, where `$schema` says. */
  draft?: number;
}

/** For each dynamic anchor, the outermost schema on the way here that has it. */
export type Bindings = Record<string, string>;

export interface References {
  scopeOf(at: string): Scope;
  /** The pointer, into the whole document, of what a reference at `at` names. Only a dynamic one is given bindings. */
  resolve(reference: string, at: string, bindings?: Bindings): string;
  /** The bindings once the schema at `at` is entered. */
  entering(at: string, bindings: Bindings): Bindings;
}

export function schemaError(at: string, problem: string): InputError {
  return new InputError(`at ${at || "the top of the schema"}: ${problem}`);
}

function draftOf(node: JsonObject): number | undefined {
  const digits = typeof node.$schema === "string" ? /draft[-/](\d+)/.exec(node.$schema)?.[1] : undefined;
  return digits === undefined ? undefined : Number(digits);
}

/** The absolute URI that a schema gives itself, where it does so in a way that counts. */
function idOf(node: JsonObject, scope: Scope): string | undefined {
  const id = scope.draft === 4 ? (node.id ?? node.$id) : node.$id;
  if (typeof id !== "string" || !URL.canParse(id, scope.uri)) return undefined;
  if (node.$ref && ignoresSiblings(scope)) return undefined;
  return new URL(id, scope.uri).href.replace(/#$/, "");
}

function withoutFragment(uri: string): string {
  return uri.replace(/#.*/, "");
}

/** Indexes the `$id`s and anchors of a schema document. */
export function referencesOf(document: Json): References {
  const scopes = new Map<string, Scope>();
  const pointerByUri = new Map([[rootUri, ""]]);
  const dynamicAnchors: { uri: string; hash: string; at: string }[] = [];

  function index(node: JsonObject, at: string, outer: Scope): Json {
    const scope: Scope = { uri: outer.uri, draft: draftOf(node) ?? outer.draft };
    const id = idOf(node, scope);
    if (id !== undefined) {
      if (!pointerByUri.has(id)) pointerByUri.set(id, at);
      scope.uri = withoutFragment(id);
    }
    for (const anchor of [node.$anchor, node.$dynamicAnchor]) {
      if (typeof anchor === "string") pointerByUri.set(`${scope.uri}#${anchor}`, at);
    }
    if (typeof node.$dynamicAnchor === "string") {
      dynamicAnchors.push({ uri: scope.uri, hash: `#${node.$dynamicAnchor}`, at });
    }
    if (node.$recursiveAnchor === true) dynamicAnchors.push({ uri: scope.uri, hash: "", at });
    scopes.set(at, scope);
    return mapSubschemas(node, (inner, keys) => index(inner, keys.reduce(child, at), scope));
  }
  if (isObject(document)) index(document, "", { uri: rootUri });

  const scopeOf = (at: string): Scope => scopes.get(at) ?? scopes.get("") ?? { uri: rootUri };

  function resolve(reference: string, at: string, bindings?: Bindings): string {
    const { uri } = scopeOf(at);
    if (!URL.canParse(reference, uri)) throw schemaError(at, `the reference ${reference} is not a URI`);
    const { href, hash } = new URL(reference, uri);
    const resource = pointerByUri.get(withoutFragment(href));
    if (resource === undefined) {
      throw schemaError(at, `${reference} is outside this schema, and is never fetched. Copy it into $defs`);
    }
    const fragment = unescapeUri(hash.slice(1));
    const isPointer = fragment === "" || fragment.startsWith("/");
    const target = isPointer ? resource + fragment : pointerByUri.get(href);
    if (target === undefined || valueAt(document, target) === undefined) {
      throw schemaError(at, `the reference ${reference} points at nothing`);
    }
    const isDynamic = dynamicAnchors.some((anchor) => anchor.hash === hash && anchor.at === target);
    return (isDynamic ? bindings?.[hash] : undefined) ?? target;
  }

  function entering(at: string, bindings: Bindings): Bindings {
    const unbound = dynamicAnchors.filter(({ uri, hash }) => uri === scopeOf(at).uri && bindings[hash] === undefined);
    if (unbound.length === 0) return bindings;
    return { ...bindings, ...Object.fromEntries(unbound.map((anchor) => [anchor.hash, anchor.at])) };
  }

  return { scopeOf, resolve, entering };
}

/** Up to draft-07, the keywords beside a `$ref` have no effect. */
export function ignoresSiblings(scope: Scope): boolean {
  return scope.draft !== undefined && scope.draft <= 7;
}
