// @ts-check
// The words for each code that the server gives a refusal, in Chinese and in English.
// {name} stands for one of the refusal's facts.

/** @type {Record<string, [string, string]>} */
export const REFUSALS = {
  // Any request
  refused: ["伺服器拒絕了這項要求。", "The server refused that."],
  conflict: ["未有執行：這些內容剛被改動。", "Nothing was done, because that has just been changed."],
  forbidden: ["此連結無權這樣做。", "This link has no right to do that."],
  "invalid-link": ["此連結無效、已過期或已被撤銷。", "This link is not valid, or has expired or been revoked."],
  "other-hearing": ["此連結屬於另一聆訊。", "This link is for another hearing."],
  "not-found": ["找不到所要的項目。", "That could not be found."],
  "no-such-hearing": ["沒有這個聆訊。", "There is no such hearing."],
  unavailable: [
    "伺服器暫時未能處理。請再試，如仍不行請通知技術人員。",
    "The server cannot do that now. Try again, then tell the court's IT staff.",
  ],
  "not-saved": ["伺服器未能儲存，請通知技術人員。", "The server cannot save. Tell the court's IT staff."],
  busy: ["伺服器正忙，請稍後再試。", "The server is busy. Try again shortly."],
  "too-big": ["檔案或內容太大。", "That is too big to send."],
  "wrong-address": [
    "伺服器不接受經此網址的要求，請通知技術人員。",
    "The server takes no requests at this address. Tell the court's IT staff.",
  ],

  // One field of a form
  invalid: ["填寫的內容無效。", "That is not a valid value."],
  required: ["必須填寫。", "This must be filled in."],
  "one-line": ["只可有一行，且不可有定位字元或控制字元。", "It must be one line, with no tab or control character."],
  "too-long": ["最多 {limit} 個字。", "It can have {limit} characters at most."],
  "too-many": ["最多 {limit} 項。", "It can have {limit} items at most."],
  "too-low": ["數值太小。", "That number is too low."],
  "too-high": ["不可大於 {limit}。", "It can be {limit} at most."],

  // Setting a hearing up
  "no-such-speaker": ["速記法沒有「{speaker}」這個講者。", "The theory has no speaker {speaker}."],
  "not-a-stroke": ["{stroke} 不是一個筆劃，請檢查按鍵次序。", "{stroke} is not a stroke. Check the order of its keys."],
  "stroke-taken": ["{stroke} 已有其他用途。", "{stroke} is taken by something else."],
  "no-text": [
    "這個檔案沒有文字。如屬掃描本，請先進行文字辨識（OCR）。",
    "This file has no text. If it is a scan, run it through text recognition (OCR) first.",
  ],
  "old-word": [
    "這是舊式或設有密碼的 Word 檔。請另存為沒有密碼的 .docx。",
    "This is an old Word file, or has a password. Save it as .docx with no password.",
  ],
  "bad-paper": ["檔案已損壞或設有密碼，無法讀取。", "This file is damaged or has a password, so it cannot be read."],
  "wrong-encoding": [
    "這不是 docx、PDF、RTF 或 UTF-8 文字檔。文字檔請另存為 UTF-8。",
    "This is not a docx, PDF, RTF or UTF-8 text file. Save a text file as UTF-8.",
  ],
  "too-many-papers": [
    "案件文件最多 200 個檔案、200 MB、五百萬字。",
    "A case's papers may have 200 files, 200 MB and 5 million characters at most.",
  ],
  "no-paper": ["這份文件已被移除。", "That paper has been removed already."],
  "no-reading": ["不知道「{text}」的粵語讀音。", "No Cantonese reading is known for {text}."],
  "listed-twice": ["編號 {number} 重複了。", "The number {number} is listed twice."],
  "bad-template": [
    "第 {line} 行有誤：請檢查大括號內的欄位名稱，並刪去定位字元。列表欄位須獨佔一行。",
    "Line {line} is wrong. Check the field names in braces, and take out any tab. A list needs a line to itself.",
  ],
  "margin-certified": ["謄本已核證，行號不能更改。", "The pages are certified, so their line numbers cannot change."],
  "bad-writer": [
    "速記機的設定不正確，請檢查連接埠、通訊協定和鮑率。",
    "Those are not a writer's settings. Check the port, the protocol and the baud.",
  ],
  "writer-in-use": [
    "{case} 正使用這部速記機，請先休庭或結束該聆訊。",
    "{case} is sitting with that writer. Recess or close it first.",
  ],
  "no-broker": [
    "伺服器未設定訊息代理 [broker]，請通知技術人員。",
    "The server has no [broker] in its configuration. Tell the court's IT staff.",
  ],
  "bad-dictionary": [
    "無法讀取這個字典，須為完整的 JSON 或 RTF 檔案。cantosteno dictionary check 可查出原因。",
    "That is not a whole JSON or RTF dictionary. cantosteno dictionary check says why.",
  ],
  "no-dictionary": ["這個字典已被移除。", "That dictionary has been removed already."],
  "expires-at-once": ["有效期太短，連結會即時過期。", "That link would expire at once."],
  "no-such-link": ["此連結已被撤銷或已過期。", "That link has been revoked already, or has expired."],

  // Seals, orders and holds
  "name-too-short": ["除稱謂外，姓名須有兩個字或以上。", "A name needs two characters or more, besides any title."],
  "no-such-form": ["取消勾選的叫法不屬於這個姓名。", "An unticked form is not one of that name's."],
  "no-form-left": ["請至少勾選一個叫法。", "Leave at least one form of the name ticked."],
  "alias-empty": ["代號須有字母或中文字。", "The alias needs a letter or a character."],
  "alias-reveals": [
    "這個代號會洩露此人或另一匿名令的姓名。",
    "The alias gives the name away, or that of another order.",
  ],
  "not-in-force": ["這項封存或匿名令已不再生效。", "That seal or order is no longer in force."],
  "nobody-waiting": ["未有執行：已有人作出決定。", "Nothing was done: someone has decided already."],
  "new-hold": ["未有執行：有新的原因要等候。", "Nothing was done: there is a new reason to wait."],

  // Editing
  "text-gone": ["這段文字已不在謄本內。", "That text is no longer in the transcript."],
  "text-changed": ["這段文字剛被別人改動。", "Someone else has changed that text since you saw it."],
  "changed-again": ["無法復原：那段文字其後再被改動。", "That cannot be undone, as its text has been changed again."],
  "done-already": ["這項操作已經完成。", "That has been done already."],
  "not-an-edit": ["這不是可復原的修改。", "That is not an edit that can be undone."],
  "edit-too-long": ["每次最多修改 {most} 個字。", "An edit can cover {most} characters at most."],
  "crosses-edge": [
    "修改不能跨越封存、等候決定、不作記錄或另一天的界線。",
    "A change cannot cross the edge of a seal, of text that is waiting for a decision, of the record or of a day.",
  ],
  "reporter-only": [
    "只有速記員可以改動記錄與不作記錄的範圍。",
    "Only the reporter may change what is on or off the record.",
  ],
  "gap-typed-over": [
    "紀錄中斷之處不能改寫，只可由速記員核對。",
    "A gap cannot be typed over. Only the reporter can mark it as checked.",
  ],
  "day-heading": ["每天的標題不能更改。", "A day's heading cannot be changed."],
  "no-paragraph": ["那裏不是段落的開頭。", "No paragraph starts there."],
  "paragraph-already": ["那裏已是段落的開頭。", "A paragraph starts there already."],
  "empty-paragraph": ["每一段都須有文字。", "Every paragraph needs some words."],
  "splits-name": ["不能在匿名的姓名中間分段。", "A paragraph cannot start within an anonymised name."],
  "no-room": [
    "那個字之後不能再插入文字，請改在下一個字插入。",
    "No more text can be inserted after that character. Try the next one.",
  ],
  "heading-spans": ["標題的文字須在同一段內。", "A heading's words must be in one paragraph."],
  "no-heading": ["那裏沒有標題。", "There is no heading there."],
  "heading-with-speaker": ["標題不能有講者。", "A heading has no speaker."],
  "speaker-sealed": [
    "其後文字的講者稱呼已封存，不能在此插入段落。",
    "The speaker of the words after that place is named under a seal.",
  ],
  "gap-maybe-secret": [
    "中斷之後的文字已封存或正等候決定，遺漏的內容可能須保密。請先選擇繼續，或一併封存中斷之處。",
    "The text after this gap is sealed or waiting, and what was lost may be secret. Go on, or seal the gap as well, before filling it.",
  ],
  "label-needed": ["請填寫講者的新稱呼。", "The speaker needs a new label."],
  "speaker-not-there": ["這個範圍內沒有這位講者的段落。", "No paragraph there has that speaker."],
  "too-many-paragraphs": [
    "每次最多可改 {most} 段，請選擇較小的範圍。",
    "At most {most} paragraphs can be changed at once. Choose a smaller range.",
  ],
  "on-record-already": ["這段文字已全部記入紀錄。", "All of that text is on the record already."],
  "no-gap": ["那裏沒有紀錄中斷，或已經核對。", "There is no gap there, or it has been checked already."],
  "bad-notes": [
    "未能讀取檔案的第 {line} 行，沒有加入任何筆劃。（{cause}）",
    "Line {line} of the file cannot be read, so nothing was added: {cause}",
  ],
  "notes-not-text": ["這不是 RTF 或 UTF-8 文字檔。", "This is not an RTF or UTF-8 text file."],
  "notes-undated": ["檔案內的時間沒有日期，請填寫日期。", "The file's times have no date. Fill in the date."],
  "notes-in-future": ["筆劃的時間尚未到來，請核對日期。", "The notes' times are in the future. Check their date."],
  "notes-count": ["每次可在中斷處補入 1 至 {most} 個筆劃。", "A gap takes from 1 to {most} strokes at once."],
  "stroke-reserved": ["速記法保留了這個筆劃，不能另作定義。", "The theory keeps that stroke for itself."],
  "bad-entry": ["這段文字不能用作字典項目。", "That text cannot be a dictionary entry."],
  "no-entry": ["聆訊期間沒有定義過這個筆劃。", "No entry for those strokes has been defined during the hearing."],
  "find-length": ["尋找的文字須為 1 至 {most} 個字。", "A global finds from 1 to {most} characters."],
  "too-many-places": [
    "全文取代最多可改 {most} 處，請尋找較長的字詞。",
    "A global can change {most} places at most. Find more words.",
  ],
  "nothing-ticked": ["沒有勾選任何一處。", "No place is ticked, so there is nothing to change."],
  "places-overlap": ["其中兩處互相重疊。", "Two of the places overlap."],
  "preview-stale": ["預覽之後文字已有改動，請再預覽。", "The text has changed since the preview. Preview it again."],
  "history-too-long": ["每次最多查看 {most} 個筆劃的歷史。", "A passage's history can cover {most} strokes at most."],
  "too-many-lines": ["每次最多校對 {most} 行。", "Suggestions are for {most} lines at most."],
  "no-corrector": [
    "伺服器未安裝這種語言的校對功能，請通知技術人員。",
    "The server has no corrector for that language. Tell the court's IT staff.",
  ],
  "empty-search": ["請輸入要搜尋的文字。", "Type something to search for."],

  // Audio
  "no-audio": ["那段時間沒有錄音。", "Nothing was recorded at that time."],
  "no-audio-to-export": [
    "那天沒有可匯出的錄音。加入的錄音或須先對齊。",
    "That day has no sound to export. An attached recording may need lining up first.",
  ],
  "day-too-long": [
    "那天的錄音與文字相距太遠，請先對齊。",
    "That day's sound is too far from its text. Line up its recordings first.",
  ],
  "bad-clip": ["每段最長 {minutes} 分鐘。", "A clip can be {minutes} minutes long at most."],
  "bad-piece": ["伺服器不接受此瀏覽器錄下的聲音。", "The server cannot take the sound that this browser records."],
  "not-recording": ["當時並未開啟錄音。", "Recording was not on at that time."],
  "no-room-for-audio": [
    "伺服器的磁碟快將用盡，餘下空間留給筆劃。請通知技術人員。",
    "The server's disk is nearly full, and the rest is kept for strokes. Tell the court's IT staff.",
  ],
  "not-audio": [
    "檔案已損壞，或並非 WAV、MP3、M4A、WMA、Ogg 或 FLAC。",
    "The file is damaged, or is not WAV, MP3, M4A, WMA, Ogg or FLAC.",
  ],
  "audio-damaged": ["錄音已損壞或不完整，未有加入。", "The recording is damaged or incomplete, and was not attached."],
  "audio-too-long": ["每個錄音最長 {hours} 小時。", "A recording can be {hours} hours long at most."],
  "several-tracks": [
    "檔案有多條獨立音軌，請另存為一條（可有多個聲道）。",
    "The file has separate tracks. Save it as one, with any number of channels.",
  ],
  "audio-changed": ["錄音剛被改動，請再試。", "The audio has just been changed. Try again."],
  "no-such-recording": ["沒有這個錄音。", "There is no such recording."],
  "untimed-word": ["請選取一個有時間的字。", "Select a word that has a time."],
  "past-the-end": ["這個位置已超過錄音的結尾。", "That position is past the end of the recording."],
  "too-much-drift": [
    "兩個字與錄音相差太遠。請核對，並選相隔較遠的兩個字。",
    "Those two words do not fit the recording. Check both, and choose them far apart.",
  ],
  "too-many-alignments": [
    "已對齊太多次，請速記員確認。",
    "It has been lined up too many times. The reporter must confirm it.",
  ],
  "still-recording": ["請先關閉錄音或結束聆訊。", "Turn recording off, or close the hearing, first."],
  // Certifying and exporting
  "still-sitting": ["請先休庭或結束聆訊，然後核證。", "Recess or close the hearing before certifying it."],
  "hold-undecided": [
    "律師及公眾仍在等候決定。請先選擇繼續或封存，然後核證。",
    "Counsel and the public are waiting for a decision. Go on, or seal it, before certifying.",
  ],
  "untimed-undecided": [
    "有書寫時間不明的筆劃。請速記員先決定是否記入紀錄，然後核證。",
    "Strokes of unknown time are waiting. The reporter must put them on the record, or leave them off, first.",
  ],
  "nothing-to-certify": ["沒有新內容需要核證。", "There is nothing new to certify."],
  unresolved: [
    "尚有 {count} 處未解決，請更正或接受。",
    "{count} places are unresolved. Put them right, or accept them.",
  ],
  "not-this-format": ["這個格式沒有此選項。", "That option is not for this format."],
  "not-certified": [
    "只可簽署已核證的謄本。請先核證，或選擇已核證的日子或版本。",
    "Only a certified copy can be signed. Certify first, or choose a certified day or revision.",
  ],
  "bad-key": ["密碼不正確，或檔案並非 PKCS#12 金鑰。", "The password is wrong, or the file is not a PKCS#12 key."],
  "key-cannot-sign": [
    "這個檔案沒有可供簽署的私人金鑰及證書。",
    "That file has no private key and certificate for signing.",
  ],
  "key-unsuitable": [
    "金鑰須為 2048 位元或以上的 RSA（非 RSA-PSS），或 256 位元或以上的 ECDSA。",
    "The key must be RSA of 2,048 bits or more (not RSA-PSS), or ECDSA of 256 or more.",
  ],
  "key-expired": ["金鑰的證書已過期或尚未生效。", "The key's certificate has expired, or is not valid yet."],
  "signer-anonymised": [
    "金鑰上的姓名受匿名令保護，不可載於這個版本。",
    "An anonymity order hides the name in that key from those who get this copy.",
  ],
  "may-not-save": ["此連結不可匯出。", "This link may not export."],
  "report-too-long": [
    "報告最多引用 {most} 行，請只選一個爭議點。",
    "A report can quote {most} lines at most. Choose one issue.",
  ],
  "not-this-copy": ["此連結不可取得這個角色的副本。", "This link may not have that role's copy."],
  "feed-off": ["法庭未向公眾開放此聆訊。", "The public feed is off."],
  "no-lines": ["這個範圍內沒有文字。", "The transcript has no lines in that range."],
  "too-many-pages": [
    "每次最多匯出 {most} 頁，請選擇某一天、證人或頁碼。",
    "At most {most} pages can be exported at once. Choose a day, a witness or some pages.",
  ],
  "no-such-day": ["沒有這一天，最後一天是第 {last} 天。", "There is no such day. The last is day {last}."],
  "no-such-witness": ["沒有證人的標題包含這些字。", "No witness's heading has those words."],
  "bad-pages": ["頁碼請寫成 12、12-30 或 12-。", "Give pages as 12, 12-30 or 12-."],
  "no-such-revision": ["沒有這個版本，現有 {count} 個核證版本。", "There is no such revision. There are {count}."],
  "latest-revision-only": [
    "這個角色只可取得最新的第 {latest} 版。",
    "This role may have only the latest revision, {latest}.",
  ],
};

// These say so little that the server's own sentence is worth showing after them.
const VAGUE = ["refused", "conflict"];

/**
 * @param {{ code?: string, facts?: Record<string, string | number>, detail?: string }} refusal
 * @param {number} status It stands in for a code where a proxy has answered.
 * @param {(chinese: string, english: string) => string} inLanguage
 */
export function wordRefusal({ code, facts = {}, detail }, status, inLanguage) {
  const byStatus = { 404: "not-found", 413: "too-big" }[status] ?? (status >= 500 ? "unavailable" : "refused");
  const known = Object.hasOwn(REFUSALS, code) ? code : byStatus;
  const words = inLanguage(...REFUSALS[known]).replace(
    /\{(\w+)\}/g,
    (_, name) => facts[name]?.toLocaleString("en") ?? "",
  );
  return VAGUE.includes(known) && detail ? `${words} (${detail})` : words;
}
