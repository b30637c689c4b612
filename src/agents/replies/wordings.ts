export type Wordings = ReturnType<typeof replyWordings>;

/**
 * How agents word each thing: in English first, then in other European languages, then in Asian
 * ones. Its source is copied into the plugins: it may use nothing from outside its own body.
 */
export function replyWordings() {
  return {
    question: [
      // A mark behind a colon or an equals sign is a value that is not known.
      /[^\s:=?]\s*[?？﹖؟፧‽⁇⁈⁉]+[!！]*$|\by(?:es)?\/no?\W*$|\b(?:can|could) you\b.*:$/iu,
      // Greek asks with a semicolon, and Armenian puts its mark inside the sentence.
      /\p{Script=Greek}[^.!;]*;$|\u037e$|՞[^։:.]*[։:]?$/u,
      // Japanese, Chinese and Thai can ask with a particle alone.
      /(?:[すたるい]|せん|しょう|どちら)か。?$|[吗嗎]。?$|(?:ไหม|มั้ย|หรือไม่|หรือเปล่า)\s?(?:ครับ|คะ)?$/u,
    ],
    personal: [/\b(?:your?|I|me|we|should)\b|你|您/i],
    /** Unless it is personal, the reply goes on to answer it. */
    rhetorical: [/为什么|なぜ|^(?:so )?(?:why|what|how|the|which (?:one )?is)\b/i],

    /** A greeting, a farewell or "does that help?", which holds no task up. */
    courtesy: [
      /\b(?:can I (?:help|assist|do for)|anything else|is there anything|what(?:'s| is) (?:the |our )?next|any (?:other )?questions|th(?:at|is) (?:help|clear \w+ up|answer your)|what (?:would you like|do you want|should we)(?: me)?(?: to)? (?:work on|know|.*\b(?:next|today)))\b/i,
      /\b(?:(?:puedo|posso) (?:te |lhe )?a[yji]u[dt]ar\w*|puis-je.*(?:aider|faire pour)|kann ich.*(?:helfen|für)|algo más|mais alg|autre chose|noch etwas|qualcos'altro)|чем.*помочь|что-(?:то|нибудь) ещ/i,
      /(?:什[么麼]|其[他它]).*[帮幫]|明白了|[还還]有(?:什[么麼]|其[他它]|[别別]的)|想做什[么麼]|お手伝い|(?:他|ほか)に(?:何|も|ご)|(?:무엇을|뭘|어떻게) 도와|더 (?:필요|궁금)/,
    ],
    /** A question that proposes more work. */
    proposal: [
      /\b(?:want me to|would you like|do you want|(?:shall|should) I)\b|(?:^|— )(?:want|need) /i,
      /\b(?:quieres|quer(?:és|es)?|deseas?|deseja|gostaria|te gustaría|necesit[aá]s|vuoi|veux-tu|tu veux|(?:voulez|souhaitez)-vous|soll ich|möchte(?:st|n)|willst du)\b|хочешь|хотите/i,
      /要我|[帮幫][你您]|^需要.*[吗嗎]|ましょうか|[릴할]까요/,
    ],
    /** The proposed work is on top of what was asked for. */
    extra: [
      /\b(?:also|as well|additional|optional \w+|further|follow.up|enough|sufficient|any (?:other|of|specific|section)|more (?:tests|info\w*|details?))\b|\b(?:too|fine|want that)\?/i,
      /\b(?:auch|también|também|aussi|anche|alguna de|outros?|otros?)\b|ещ[её]|также/i,
      /[顺順]便|其[他它]|[进進]一步|更[多具详詳细細]|も.{0,8}ましょうか|도 \S+까요/,
    ],
    /** It is to tell more or to make something new, and mends nothing. */
    addsMore: [
      /\b(?:explain|elaborate|help|show|walk|dig|drill|deeper|look at|sketch|trace|example|guid(?:e|ance)|add|create|draft|generate|write|document|log|open|run)\b/i,
      /\b(?:erkläre|expli[cq]|spieg|ayud|ajud|agregue|adicione|genere)|объясн|подробн/i,
      /展[开開]|[详詳][细細]|解[释釋]|[讲講]|教[你您]|添加|补充|生成|説明|追加|설명|추가/,
    ],
    /** It is to carry out, or to choose between, what the reply has only described. */
    carriesOut: [
      /\b(?:implement|apply|fix|update|rewrite|refactor|(?:make|build) (?:th\w+|it))\b|, or |:.*…\?$|\byou want (?!me|to).* or /i,
      /\b(?:implemente|implémente|ap+li[cq]|corri[jg]|umsetzen|beheben)|\s(?:ou|oder|oppure)\s|исправ|примен|сдела/i,
      /修[改复復正]|[执執]行|実[装行]|適用|수정|적용|구현/,
    ],
    /** It is to hand finished work in. */
    handsIn: [
      /\b(?:(?:to|I|and) commit|open (?:a|the) PR)|\bcomm?it(?:ar|e[eo]?)\b|提交|コミット|커밋|коммит/i,
    ],
    /** The work under way stops here. */
    goesOn: [
      /\b(?:proceed(?:ing)?|continue|go (?:ahead|on)|keep (?:going|rolling)|move (?:on )?to|start on|before (?:I|we|\w+ing)|(?:step|phase|task|option) \d\w*)\b/i,
      /\b(?:contin[uú](?:[eoi]|ar|[ae]mos)\b|proced|pros+[ei]g|sig[ao]\b|fortfahren|weiter(?:machen)?\b)|продолж/i,
      /[继繼][续續]|進め|続け|계속|진행/,
    ],
    /** It asks which way to go. */
    choice: [
      /(?:^|[,:—] )(?:which|what|where|how|who)\b|\b(?:prefer|rather)\b/i,
      /\b(?:cuál|qual[ei]?\b|quel|welche|prefier|prefer[ei]|préf[eè]r|lieber)|^(?:qué|cómo|o que|como|comment|was|wie)\s/i,
      /[还還]是|哪|什[么麼]|如何|ど[れのこう]|どちら|それとも|어느|어떤|어떻게|아니면/,
    ],
    /** "Shall I" asks for a decision, where "want me to" only offers. */
    asksLeave: [/\b(?:shall|should) I\b(?! (?:explain|guide|walk))/i],

    /** The reply reports finished work. A plan that was written is none. */
    reportsWork: [
      /(?:^\W*|[.!:] |\b(?:I|I['’]ve|have|been|all(?: \w+)?|successfully) )(?:done|fixed|added|updated|created|implemented|removed|changed|applied|committed|pushed|merged|completed|installed|built|refactored|renamed|replaced|deployed)\b(?!.{0,40}\bplan\b)|\b(?:is|are) (?:now|done|fixed|complete)\b|\btests pass|ed successfully\b|\bwhat (?:I )?changed\b/im,
      /\b(?:listo|pronto|erledigt|fatto)[.!,]|готово|已完成|完了しました|완료(?:했|되었|됐)/i,
    ],
    /** The reply has found a fault, so what it proposes is the cure. */
    findsFault: [/\b(?:root cause|to fix|the (?:fix|problem|issue|bug) is|fix:|error)\b/i],
    /** The reply has listed more that it could do. */
    listsExtras: [
      /\b(?:if you(?:'d)? (?:want|like|prefer),? I can|next (?:steps|options|actions)|optional(?:ly)?|I can also)\b/i,
    ],

    /** An order whose result comes back to the agent. */
    reportBack: [
      /(?:^|[,:;—→] ?|\b(?:and|then|just|please) )(?:(?:(?:tell|give|send|show|ping) me|let me know)(?! $|[.!]?$)|(?<!\bI'll .*)report back|(?:paste|share|send) .*\b(?:here|output|logs?|errors?|results?|what)\b)/i,
      /\b(?:d[ií]m?m[ei]|fammi sapere|(?:av[ií]sa|conf[ií]rma|p[aá]sa|env[ií]a|cu[eé]nta|ind[ií]ca|m[aá]nda)m[ei]|resp[oó]ndeme|me (?:digas?|diz(?:er)?|avis[ae]|envi[ae]|mand[ae]|pass[ae]|informe|traz)|(?:dis|dites|(?:envoie|donne|indique|colle)z?)-moi|(?:sag|schick|gib|nenn)e? (?:mir|bescheid))\b(?!(?: bescheid)?,? $)|(?:пришли|скажи|напиши)(?:те)?(?=[ ,])(?!,? $)/i,
      /(?:告[诉訴]|[发發贴貼][给給]|回[复覆])我(?!的|们)|[贴貼发發](?:上|出|过|過)[来來]|(?:教えて|知らせて?|(?:共有|報告)して|貼って|貼り付けて|送って)(?:ください|下さい)|(?:알려|보내|말씀해|공유해|붙여) ?(?:주세요|줘)/,
    ],
    /** An order to answer, to decide, or to try what the agent cannot. */
    order: [
      /(?:^|[,:;—] ?|\b(?:and|then|just|please|you can) )(?:paste (?!.* (?:in|into|onto|at) )|share (?:the|it|your)|send the|(?:reply|answer|respond) (?:with|these|ok|yes|\W)|say (?:when|which|how|what|go\b|yes|\W))/i,
      /(?:^|\bplease (?:\w+ly )?|to proceed, )(?:confirm|approve|choose|pick|clarify|provide|specify)\b|\bplease (?:review|select|answer|reply|describe|advise|add|look|test|try|retest)\b/i,
      /\bbitte (?:(?:be)?antworte|bestätige|wähle|teile)|(?:^|por favor,? |merci de |veuillez )(?:conf[ie]rm(?:[aei]|e[rz])|respond[ae]|elige|escolha|choisi(?:s|r|ssez)|réponds)\b|\b(?:por favor,?|bitte|merci de|veuillez) (?:test|prueb|essa[iy]|probier)|подтверди(?:те)?\s|выбери/i,
      /[请請](?:你|您|先)?(?:告[诉訴知]|[确確][认認]|提供|[选選]|回[复覆答]|[审審]|[测測][试試]|重[试試])|回[复覆] ?[“「"`]|(?:選んで|(?:選択|回答|返信|指示|承認)して|ご指示|ご回答|試して(?:みて)?)ください|(?:선택해|골라|답해|승인해|테스트해) ?[주보]세요/,
    ],
    /** The agent's next step hangs on the user's. */
    hangsOnUser: [
      // "Do this, and I'll do that."
      /(?<!^(?:the|it|this|that) .*|\b(?:I|say the word|say so)\b.*) (?:and|then) (?:I|we)(?:'ll| will)\b/i,
      /\b(?:once|when|after|if|as soon as) (?:you(?! see| get| run into| ask)|approved|confirmed|done|I have|th\w+ (?:looks|sounds|is done))\b.*\b(?:I|we)(?:'ll| will| can)\b|^once .*, I'll\b|\bso (?:that )?I can\b(?!')/i,
      /\bI(?:'ll| still)? need (?:(?:from )?you|the|your|a|to know)\b|\b(?:awaiting|(?<!when |while )wait(?:ing)? (?:for|on)) (?:your\b|["“])|\b(?:needs?|still requires?|pending) your\b|\b(?:I|we) (?:can't|cannot|won't) (?:proceed|continue|go on)\b/i,
      /\bready\b.*\b(?:once you|when(?:ever)? you(?:'re ready| give))|\bready to (?:proceed|move on|continue|implement|execute|apply)\b.*\b(?:your?|approved)\b|\b(?:on|with|give(?: me)?) (?:your|the) (?:go|green light|ok|signal)\b|\bon your word|\byou to (?:sign off|approve|decide)|\bdecisions? (?:\w+ )?(?:open|for you|to make)\b|\b(?:one|two|three) \w+ to (?:confirm|decide)\b|(?<!\bno )\b(?:decision|answer|input|approval)s? from you\b|\b(?:stopp|paus)\w+ (?:here )?for your\b|\bfor your (?:review|approval) before\b|\bI'll (?:wait|hold) until you\b/i,
      /\b(?:aguard(?:o|ando)|esper(?:o|ando)|j'attends|attendo|warte auf) (?:a |o |la |il )?(?:s[eu]+a?|tu[ao]?|ton|ta|votre|deine?|ihre?)\b|\b(?:necesito|preciso) (?:que|de|el|la|saber)\b|\b(?:quando|depois que|assim que) você\b.*\beu\b|\bs[ei] (?:aprova|aprueba|confirma)|жду (?:тво|ваш|подтвержд)/i,
      /等待?[你您]的?(?:[确確][认認]|回[复覆]|批准|[审審]|指示|[决決]定)|[确確][认認](?:无误)?[后後][，,]?我|(?:承認|指示|回答|返答)を?お?待ち|주시면.*(?:겠습니다|게요|수 있습니다)/,
    ],
    /** What follows it is left to the user's wish, or to trouble that may never come. */
    optional: [
      /(?<!\btell me )\bif\b(?! you(?: can)? (?:confirm|approve|agree|haven't|(?:give|send|share|paste|upload|provide|tell)\b(?!.*\bI can\b))| th\w+ (?:looks|sounds))|\b(?:happy to|feel free|I can also|how (?:it|the \w+) (?:goes|looks|works)|what you think|when(?:ever)? you (?:want|need|like)(?! (?:me )?to (?:proceed|continue|start))|what you.* (?:next|work on))\b/i,
      /\b(?:si|^se|se (?:quiser|precisar|preferir|algo|vuoi|hai)|caso|qualquer|cualquier|wenn|falls(?! back))\b(?! apr| confirm)|если/i,
      /必要なら|あれば|(?:あり|ござい)ましたら|気軽に|場合|如果(?!.{0,8}(?:可以|同意|没问题)，)|如需|如有|若|有需要|有任何|[随隨][时時]|필요|(?:있으시?|나오)면|싶으|원하시?면|언제든/,
    ],
    /** The same for what comes before it: "Send me the log if it fails". */
    trailingCondition: [
      /(?<!\b(?:or|know|me|confirm)) if (?:it|that|anything|you (?:want|see|hit|get|run into))\b|\btell me if (?:you(?:'d)? (?:want|need|like|rather)|anything)/i,
    ],
    /** The agent would go on with the task, if told to. */
    wouldGoOn: [/\b(?:me to|I|we)(?:'ll)?(?: \w+){0,2} (?:proceed|go ahead)\b|\bbefore I\b/i],
    speaksOfItself: [/\b(?:I|me|happy to)\b|ます|我/i],
  };
}
