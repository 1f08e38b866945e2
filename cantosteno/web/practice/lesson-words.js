// @ts-check
// What each stage and topic of the course is called, and what it tells the learner.

import { t } from "../shared/ui.js";

export const STAGES = {
  jyutping: t("粵拼：用字母拼出粵語", "Jyutping: spelling Cantonese in letters"),
  sounds: t("聲母、元音和韻尾", "Initials, vowels and endings"),
  codes: t("特別碼", "Special codes"),
  briefs: t("略語", "Briefs"),
  numbers: t("數字、符號和字母", "Numbers, signs and letters"),
  speakers: t("講者", "Speakers"),
  hearing: t("修改和聆訊程序", "Corrections and the course of a hearing"),
};

// A title and a note, a paragraph a line. A third entry is a rule that only the default theory follows.
const TOPICS = {
  "jyutping-initials": [
    t("開頭的音", "How a syllable starts"),
    t(
      "速記寫的是讀音，電腦再選字。粵拼用英文字母寫出粵語讀音，你不用理會聲調。每個字開頭的音叫聲母。請讀出下列各字：它們都以 aa（呀）作結，只有開頭不同。粵拼與人名、地名的英文拼法不同：「九龍」的「九」以 g 開頭，不是 k。",
      "In steno you write the sound, and the computer chooses the character. Jyutping spells Cantonese sounds in letters, and you can leave out the tones. The sound that starts a syllable is its initial. Say these aloud: they all end in aa (呀), and differ only in how they start. It is not the spelling of street names: 九 in Kowloon starts with g, not k.",
    ),
  ],
  "jyutping-vowels": [
    t("中間的音", "The vowel"),
    t(
      "聲母之後是元音。請讀出下列各字，拖長來讀，最後聽到的就是元音。",
      "After the initial comes the vowel. Say each of these aloud and draw it out. The sound that you are left holding is the vowel.",
    ),
  ],
  "jyutping-endings": [
    t("結尾的音", "How a syllable ends"),
    t(
      "很多字在元音之後還有韻尾。請慢慢讀出下列各字，留意嘴和舌頭最後停在哪裏。\n有些韻尾很易聽漏：「多」是 do，「都」是 dou；「些」是 se，「四」是 sei。",
      "Many syllables have an ending after the vowel. Say these slowly, and notice where your lips and tongue finish.\nSome are easy to miss: 多 is do but 都 is dou, and 些 is se but 四 is sei.",
    ),
  ],
  "jyutping-short": [
    t("長音和短音", "Long and short vowels"),
    t(
      "還有兩個短元音，後面總有韻尾：a 是短的 aa，eo 是短的 oe。請比較下列各字。",
      "There are two more vowels, which are short and always have an ending: a is a short aa, and eo is a short oe. Compare these.",
    ),
  ],
  keys: [
    t("手指的位置", "Where your fingers go"),
    t(
      "下圖是速記機的鍵：大字母是速記鍵的名稱，角落的小字是普通鍵盤上代替它的鍵。\n左手四指放在鍵盤的 A S D F，右手四指放在 J K L ;，拇指放在 C V 和 N M。\n每隻手指負責上下兩鍵，按在兩鍵之間便可一併按下。\n右手的鍵前面有連字號：-S 是右手的，S 是左手的。\n這一課逐一按每個鍵。",
      "The picture below shows a steno machine's keys. The large letter is the steno key's name, and the small one in its corner is the key that stands for it on an ordinary keyboard.\nRest your left fingers on the keyboard's A S D F, your right fingers on J K L ; and your thumbs on C V and N M.\nEach finger has an upper and a lower key, and presses both by landing between them.\nA hyphen marks the right hand: -S is on the right, and S is on the left.\nIn this lesson you press each key once.",
    ),
  ],
  initials: [
    t("聲母", "Initials"),
    t(
      "一個字只用一筆：同時按下聲母和元音的鍵，然後全部放開。鍵不夠用，所以有些音由幾個鍵合成，未必與鍵上的字母相同。",
      "One stroke writes one syllable: press the initial's keys and the vowel's together, then let go of them all. There are fewer keys than sounds, so some sounds are several keys, whatever letters those have.",
    ),
  ],
  vowels: [t("元音", "Vowels"), t("同時按下聲母和這些元音的鍵。", "Press these vowels together with an initial.")],
  finals: [
    t("韻母", "Finals"),
    t(
      "韻母是聲母以外的整個部分，與聲母同時按下。",
      "A final is all of a syllable after its initial. Press the two together.",
    ),
  ],
  endings: [
    t("韻尾", "Endings"),
    t(
      "在同一筆加上韻尾：聲母、元音、韻尾一併按下。",
      "Add the ending in the same stroke: initial, vowel and ending all go down together.",
    ),
  ],
  wholes: [
    t("另有指法的音節", "Syllables with a chord of their own"),
    t("這些音節不依規則拼合，須另外記住。", "These are not put together from parts, so learn them as they are."),
  ],
  punctuation: [t("句子", "Sentences"), t("每個標點各用一筆。", "Each punctuation mark takes a stroke of its own.")],
  syllables: [
    t("所有音節", "Every syllable"),
    t(
      "你已能寫出任何音節。每一輪練習三十個，由最常用的開始。你可以先學下一課，日後再回來。",
      "You can now write any syllable. Each round has thirty, the commonest first. You can go on with the course and come back for more.",
    ),
  ],
  "right-hand": [
    t("右手", "The right hand"),
    t("右手的指法與左手對稱。這一課只用右手。", "The right hand mirrors the left. Use it alone in this lesson."),
  ],
  pairs: [
    t("一筆兩個字", "Two syllables in one stroke"),
    t(
      "左手寫第一個音節，右手同時寫第二個。",
      "The left hand writes the first syllable while the right writes the second.",
    ),
  ],
  codes: [
    t("特別碼", "Special codes"),
    t(
      "電腦較常選錯這些字。在音節上多按一個鍵，便一定寫出該字。",
      "The computer often gets these characters wrong. One more key with the syllable always gives that character.",
    ),
  ],
  briefs: [
    t("略語", "Briefs"),
    t("略語用一筆寫出整個詞語。", "A brief writes a whole word or phrase in one stroke."),
    t(
      "左手和拇指寫第一個字的聲母和元音；右手用對稱的手指寫最後一個字的聲母，再加 -S。如該筆已有其他意思，便加 *，或以第二個字代替最後一個字。",
      "The left hand and thumbs write the first syllable's initial and vowel. The right hand mirrors the last syllable's initial, finger for finger, and adds -S. If that chord is taken, * is added, or the second syllable stands in for the last.",
    ),
  ],
  digits: [
    t("數字", "Digits"),
    t(
      "用音節寫出的數目是中文數字。這些筆劃寫出阿拉伯數字。",
      "Numbers written as syllables come out in Chinese. These strokes write Arabic numerals.",
    ),
    t("# 是數字列，即最上一排的任何一個鍵。", "# is the number bar: any key of the top row."),
  ],
  numbers: [
    t("一筆多個數字", "Several digits in one stroke"),
    t("數字的鍵如果由左至右排列，便可一併按下。", "Digits whose keys run from left to right can be pressed together."),
  ],
  signs: [t("標點和符號", "Punctuation and signs"), t("每個符號各用一筆。", "Each sign takes a stroke of its own.")],
  letters: [
    t("英文字母", "Letters"),
    t(
      "用於證物編號、車牌和縮寫。一組鍵表示字母，另一組表示大楷或小楷。",
      "They are for exhibits, number plates and initials. Some keys give the letter, and the others make it a capital or lower case.",
    ),
  ],
  speakers: [
    t("講者", "Speakers"),
    t("一筆便另起一段，並寫出講者。", "One stroke starts a paragraph and names its speaker."),
  ],
  turns: [
    t("句末轉講者", "Ending a sentence with the next speaker"),
    t(
      "一筆便寫出句末的標點，並轉到下一位講者。",
      "One stroke writes the sign that ends a sentence, and starts the next speaker's paragraph.",
    ),
  ],
  "added-signs": [
    t("連標點一筆寫出", "A word and its sign in one stroke"),
    t(
      "在音節或略語的同一筆加上這些鍵，便連後面的標點一併寫出。",
      "Add these keys to a syllable's or a brief's stroke, and it writes the sign that follows too.",
    ),
    t(
      "以下各字和各音加上標點後太像封存等指令，所以標點要另寫一筆。不可加「，」：有、學校、coi、ding、fing、gui、gwaai、heoi、jiu、loi、nung、zau、zung。不可加任何標點：bai、fung、gaai、hoi、jau、ting、zuk。",
      "With a sign, a few strokes would be too like a seal or another control, so write the sign by itself. These take no ，: 有, 學校, coi, ding, fing, gui, gwaai, heoi, jiu, loi, nung, zau and zung. These take no sign: bai, fung, gaai, hoi, jau, ting and zuk.",
    ),
  ],
  "numbered-speakers": [
    t("其他講者", "Further speakers"),
    t(
      "同一組鍵加上數字的鍵，便是有編號的講者。聆訊可為他們命名。",
      "One chord with a number's keys gives a numbered speaker, whom a hearing can name.",
    ),
  ],
  tones: [
    t("聲調", "Tones"),
    t(
      "只在「買」和「賣」這類容易混淆的字才需要聲調：先寫音節，再寫聲調。「詩史試時市事」依次是第 1 至第 6 聲。",
      "You need a tone only where it matters, as in 買 and 賣. Write the syllable, and then its tone. 詩史試時市事 are tones 1 to 6.",
    ),
  ],
  commands: [
    t("修改和模式", "Corrections and modes"),
    t("這些筆劃本身不寫字。", "These strokes write nothing themselves."),
  ],
  hearing: [
    t("聆訊程序", "The course of a hearing"),
    t("這些筆劃加入標題，並決定誰可以看到甚麼。", "These strokes add headings, and decide who may see what."),
    t(
      "每一筆都是 #、一個提示字的音節和 -Z，例如封存是「封」fung。",
      "Each is #, the syllable of a character that reminds you of it, and -Z. A seal has 封 fung.",
    ),
  ],
  remarks: [
    t("常用附註", "Common remarks"),
    t("這些筆劃記下庭上發生而沒有說出的事。", "These record what happens in court without being said."),
  ],
  "other-syllables": [
    t("沒有字的音節", "Syllables with no character"),
    t(
      "按規則還可拼出這些音，供外語名字或聲音之用。它們會以粵拼留給編輯處理。",
      "The rules also give these sounds, for a foreign name or a noise. They stay as Jyutping for the editor.",
    ),
  ],
};

// Where a letter is not what a reader of English would expect.
export const LETTER_NOTES = {
  "jyutping-initials": {
    j: t("像 yes 的 y", "like y in yes"),
    z: t("像 cats 的 ts，不送氣", "like ts in cats"),
    c: t("像 z，但送氣", "z with a puff of air"),
    ng: t("由鼻發聲", "through the nose"),
    n: t("由鼻發聲，不是 l", "through the nose, unlike l"),
  },
  "jyutping-vowels": {
    oe: t("圓唇的 e", "e with round lips"),
    yu: t("圓唇的 i", "i with round lips"),
    i: t("像 see 的 ee", "like ee in see"),
    u: t("像 too 的 oo", "like oo in too"),
  },
  "jyutping-endings": {
    i: t("滑向 i", "glides to i"),
    u: t("滑向 u", "glides to u"),
    m: t("合唇，由鼻發聲", "lips shut, humming"),
    n: t("舌尖頂住牙齒，由鼻發聲", "tongue on the teeth, humming"),
    ng: t("嘴張開，由鼻發聲", "mouth open, humming"),
    p: t("合唇，急停", "lips shut, cut short"),
    t: t("舌尖頂住牙齒，急停", "tongue on the teeth, cut short"),
    k: t("嘴張開，急停", "mouth open, cut short"),
  },
  "jyutping-short": { aa: t("長", "long"), a: t("短", "short"), oe: t("長", "long"), eo: t("短", "short") },
};

export const topicTitle = (topic) => TOPICS[topic]?.[0] ?? topic;

export function topicNote(topic, course) {
  const [, note, rule] = TOPICS[topic] ?? [];
  return [note, course.name === "default" && rule].filter(Boolean).join(t("", " "));
}

export function lessonTitle(lesson, course) {
  const isOneOfSeveral = course.lessons.some(({ topic, number }) => topic === lesson.topic && number > 1);
  return topicTitle(lesson.topic) + (isOneOfSeveral ? ` ${lesson.number}` : "");
}
