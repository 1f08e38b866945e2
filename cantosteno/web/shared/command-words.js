// @ts-check
// What each of a theory's commands is called, and what it does.

import { t } from "./ui.js";

// A pattern over the theory file's words, a name, and a use. $1 and $2 stand for what the pattern finds.
const COMMANDS = [
  ["undo", t("刪除", "undo"), t("取消上一筆。", "Takes back the last stroke.")],
  ["tone (\\d)", t("第 $1 聲", "tone $1"), t("指明上一個字的聲調。", "Gives the last character's tone.")],
  ["tone (\\d)(\\d)", t("第 $1、$2 聲", "tones $1 and $2"), t("指明上兩個字的聲調。", "Gives the last two tones.")],
  [
    "next",
    t("下一個字", "next"),
    t("把上一個字換成下一個同音字。", "Swaps the last character for the next with its sound."),
  ],
  ["previous", t("上一個字", "previous"), t("換回前一個同音字。", "Swaps it for the previous one with its sound.")],
  [
    "pick (\\d)",
    t("選第 $1 個", "pick $1"),
    t("把上一個字換成第 $1 個候選字。", "Swaps the last character for candidate $1."),
  ],
  ["mark", t("標記", "mark"), t("留待編輯核對上一個字。", "Leaves the last character for the editor to check.")],
  [
    "character (\\d) of (\\d)",
    t("$2 字詞取第 $1 字", "character $1 of $2"),
    t("先寫一個 $2 字詞，只保留第 $1 個字。", "After a word of $2 characters, keeps only character $1."),
  ],
  [
    "name of (\\d)",
    t("$1 字人名", "name of $1"),
    t("把最後 $1 個字定為本案的名字。", "Makes the last $1 characters a name of the case."),
  ],
  [
    "english word",
    t("一個英文字", "one English word"),
    t("下一個字用英文速記。", "The next word is in English steno."),
  ],
  [
    "english lock",
    t("鎖定英文", "English lock"),
    t("保持英文模式，轉講者也不變。", "Stays in English when the speaker changes."),
  ],
  ["english", t("英文模式", "English mode"), t("開啟或關閉英文模式。", "Switches English on or off.")],
  [
    "domain",
    t("本案領域", "the hearing's domain"),
    t("回到本案的用語。", "Goes back to the hearing's own vocabulary."),
  ],
  ["domain (.+)", t("領域 $1", "domain $1"), t("優先採用這類案件的用語。", "Favours the words of this kind of case.")],
  [
    "witness ?(.*)",
    t("新證人 $1", "new witness $1"),
    t("開始證人的標題，接着寫姓名。", "Starts a witness's heading. The name comes next."),
  ],
  [
    "stage ?(.*)",
    t("階段：$1", "stage: $1"),
    t("加入訊問階段的標題。", "Adds a heading for a stage of the examination."),
  ],
  ["excused ?(.*)", t("作供完畢 $1", "witness excused $1"), t("結束這名證人的證供。", "Ends this witness's evidence.")],
  [
    "exhibit ?(.*)",
    t("呈堂 $1", "exhibit $1"),
    t("開始證物的標題，接着寫編號。", "Starts an exhibit's heading. Its number comes next."),
  ],
  ["note", t("附註", "note"), t("開始一段附註，接着寫內容。", "Starts a note. Its words come next.")],
  ["note (.+)", t("附註 $1", "note $1"), t("加入這段附註。", "Adds this note.")],
  ["off the record", t("不作記錄", "off the record"), t("之後所寫的只有你看得到。", "Only you can see what follows.")],
  ["recess", t("休庭", "recess"), t("開始休庭。", "Starts a recess.")],
  [
    "on the record",
    t("恢復記錄", "on the record"),
    t("休庭或不作記錄之後，恢復記錄。", "Ends a recess, or a spell off the record."),
  ],
  ["seal", t("封存", "seal"), t("之後所寫的，律師及公眾都看不到。", "Hides what follows from counsel and the public.")],
  [
    "seal this paragraph",
    t("由本段起封存", "seal this paragraph"),
    t("連本段已寫的一併封存。", "Seals from the start of this paragraph."),
  ],
  [
    "seal from the public",
    t("對公眾封存", "seal from the public"),
    t("之後所寫的，公眾看不到。", "Hides what follows from the public only."),
  ],
  ["end the seal", t("結束封存", "end the seal"), t("之後所寫的不再封存。", "What follows is no longer sealed.")],
  [
    "go on",
    t("繼續發放", "go on"),
    t(
      "表示無意封存，律師及公眾不用再等。",
      "Says that no seal was meant, so that counsel and the public stop waiting.",
    ),
  ],
  [
    "accept the brief",
    t("採用略語", "accept the brief"),
    t("把速記台建議的略語加入本案字典。", "Makes the brief that your page offers a job entry."),
  ],
  ["read back", t("回讀", "read back"), t("顯示上一條問題。", "Shows the last question.")],
  ["read on", t("結束回讀", "read on"), t("關閉回讀。", "Closes the read-back.")],
].map(([pattern, name, use]) => ({ pattern: new RegExp(`^${pattern}$`), name, use }));

// A command that is not listed goes by the file's own words.
export function commandWords(command) {
  const found = COMMANDS.find(({ pattern }) => pattern.test(command));
  const worded = (words) => command.replace(found.pattern, words).trim();
  return found ? { name: worded(found.name), use: worded(found.use) } : { name: command, use: "" };
}
