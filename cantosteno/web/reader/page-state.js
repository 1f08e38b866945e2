// @ts-check
// Decides the one word that a page says about itself. It is "live" only if the newest text that the
// role may see is on the screen.

/**
 * @param {import("./feed-client.js").FeedClient} feed
 * @param {{ isPublic: boolean, isOfficer: boolean, isCovered: boolean, isBlanked: boolean }} page
 */
export function pageState(feed, { isPublic, isOfficer, isCovered, isBlanked }) {
  const { phase, status } = feed;
  if (!feed.isConnected) return phase;
  if (!status) return feed.margin.length ? "connecting" : "lost";

  if (isPublic && !status.public) return "unpublished";
  if (!status.saving) return "not-saving";
  if (status.waiting && !isOfficer) return "held";
  if (status.state === "recess" || status.state === "closed") return status.state;
  if (status.writer === "catching-up") return "catching-up";
  if (status.writer !== "writing" && status.writer !== "open") return "no-writer";
  if (status.state === "off-record") return "off-record";
  if (status.writer === "open") return "waiting";

  if (!feed.following || isCovered) return "looking-back";
  if (!feed.isAtLiveEnd) return "connecting";
  if (isPublic && status.public_delay > 0) return "delayed";
  return isBlanked ? "blanked" : "live";
}
