// @ts-check
// The file in which notes are saved or handed to a colleague, and how one is merged in.
// It names passages by their tokens' ids, and holds none of their words.

import { issueNamed, keyOf, LONGEST_NAME, newIssue, tidied } from "./notebook.js";

const FORMAT = "cantosteno-notes";
const VERSION = 1;
export const LARGEST_FILE_MB = 4;

// Its message is "not-notes", "newer" or "other-hearing".
export class NotesFileError extends Error {}

// Everything written on a note, the reader's own words first.
export const textsOf = ({ text, merged = [] }, author) => (text ? [{ by: author, text }, ...merged] : merged);

export function fileOf({ all, issues, author }, hearing, caseNumber) {
  const notes = all.map((note) => {
    const { first, last, size, cited, issues = [] } = note;
    return { first, last, size, cited, issues, texts: textsOf(note, author) };
  });
  return JSON.stringify({ format: FORMAT, version: VERSION, hearing, case_number: caseNumber, issues, notes }, null, 1);
}

const isText = (value) => typeof value === "string";
const isId = (value) => Number.isSafeInteger(value) && value >= 0;
const isShort = (value) => isText(value) && value.length <= LONGEST_NAME;
const isName = (value) => isShort(value) && tidied(value) !== "";
const isListOf = (value, test) => Array.isArray(value) && value.every((item) => item != null && test(item));
const isNote = ({ first, last, size, cited, issues, texts }) =>
  [first, last, size].every(isId) &&
  first <= last &&
  isShort(cited) &&
  isListOf(issues, isName) &&
  isListOf(texts, ({ by, text }) => isShort(by) && isText(text));

// The whole file is checked before any of it is used.
export function readFile(content, hearing) {
  let file;
  try {
    file = JSON.parse(content);
  } catch {
    throw new NotesFileError("not-notes");
  }
  if (file?.format !== FORMAT) throw new NotesFileError("not-notes");
  if (file.version > VERSION) throw new NotesFileError("newer");
  const isSound = isListOf(file.issues, ({ name }) => isName(name)) && isListOf(file.notes, isNote);
  if (!isSound) throw new NotesFileError("not-notes");
  if (file.hearing !== hearing) throw new NotesFileError("other-hearing");
  return file;
}

// It only ever adds, and adds nothing that is there already. Returns how many passages gained something.
export function merge(notebook, file) {
  const [issues, author] = [[...notebook.issues], notebook.author];
  function ourName({ name, colour = "" }) {
    if (!issueNamed(issues, name)) issues.push(newIssue(issues, name, colour));
    return issueNamed(issues, name).name;
  }
  file.issues.forEach(ourName);

  const notes = new Map(notebook.all.map((note) => [keyOf(note), note]));
  const gained = new Set();
  for (const { first, last, size, cited, issues: names, texts } of file.notes.map((note) => notebook.current(note))) {
    const key = keyOf({ first, last });
    const ours = notes.get(key) ?? { first, last, size, text: "", cited };
    const tags = [...new Set([...(ours.issues ?? []), ...names.map((name) => ourName({ name }))])];
    const note = texts.reduce((sum, each) => withText(sum, each, author), ours);
    if (notes.has(key) && note === ours && tags.length === (ours.issues ?? []).length) continue;
    notes.set(key, { ...note, issues: tags });
    gained.add(key);
  }
  // If the browser's store is full, an issue with no notes does less harm than a note with no issue.
  notebook.issues = issues;
  notebook.all = [...notes.values()];
  return gained.size;
}

// The reader's own words, back from their own file, can be edited again.
function withText(note, { by, text }, author) {
  if (!text || textsOf(note, author).some((each) => each.text === text)) return note;
  if (!note.text && tidied(by) === author) return { ...note, text };
  return { ...note, merged: [...(note.merged ?? []), { by: tidied(by), text }] };
}
