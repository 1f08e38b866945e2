// @ts-check
// Works out how much off-record text a selection stands for.

const isUntimed = ({ flags }) => flags?.includes("untimed");

export function untimedAround({ tokens }, id) {
  const start = tokens.findLastIndex((token) => token.id < id && !isUntimed(token)) + 1;
  const end = tokens.findIndex((token) => token.id >= id && !isUntimed(token));
  return tokens.slice(start, end < 0 ? undefined : end);
}

// One character stands for all the off-record lines around it. One of unknown time stands only
// for others like it, since what is beside them may really have been said off the record.
export function toPutOnRecord(transcript, selected) {
  if (selected.length > 1) return selected;
  const [token] = selected;
  if (isUntimed(token)) return untimedAround(transcript, token.id);
  const { lines } = transcript;
  const here = lines.indexOf(transcript.lineOf(token.id));
  const start = lines.findLastIndex((line, index) => index < here && !line.off_record) + 1;
  const end = lines.findIndex((line, index) => index > here && !line.off_record);
  return lines.slice(start, end < 0 ? undefined : end).flatMap((line) => line.tokens);
}
