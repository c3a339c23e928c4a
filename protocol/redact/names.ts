// What secrets are called: in a parameter, in a path, and in a label or a question that people read.

/** After a secret's word these ask for something else, as in "Token name" and `password_length`. */
const ABOUT =
  'names?|labels?|titles?|descriptions?|types?|kind|limits?|length|count|size|budget|marks?|rate|santa|policy|scopes?|prefix|url|uri|endpoint|expiry|expiration|expires|lifetime|ttl';

const PASSWORD =
  'passw(?:or[dt]|d)?|passcode|passphrase|kennwort|mot ?de ?passe|contrase[nñ]a|senha|has[lł]o|wachtwoord|пароль';

/** `apiKey`, `api-key` and `api[key]` as "api key". */
const wordsOf = (name: string): string =>
  name
    .replace(/(\p{Ll})(\p{Lu})/gu, '$1 $2')
    .replace(/\P{L}+/gu, ' ')
    .trim()
    .toLowerCase();

const named = (words: string): RegExp => new RegExp(`(?:${words})(?: |$)(?!(?:${ABOUT})(?: |$))`);

const STRENGTHS = [
  ['password', named(`${PASSWORD}|secret|\\b(?:pwd?|pass)`)],
  [
    'secret',
    named(
      [
        'token|credentials?|sessid|session ?id|session$|(?:access|api|private|auth|license|account) ?key',
        '(?:access|auth|authorization|verification|security|confirmation|activation|invite|invitation|reset|recovery|login|device|sms|oob) ?code',
        '\\b(?:authorization|bearer|sig|signature|jwt|ss?id|t?otp|pin|cv[cv]|csc|card ?number|nonce|hmac|[cx]srf|saml ?re\\w+)',
      ].join('|'),
    ),
  ],
  ['either', /^(code|ticket|reset|invite|magic|card|cc)$|\b(key|auth|state|assertion|verifier)$/],
] as const;

/** What a name says of its value. `either` is for words such as `code` and `key`, which as often name a harmless one. */
export function secrecyOf(name: string): 'password' | 'secret' | 'either' | undefined {
  const words = wordsOf(name);
  return STRENGTHS.find(([, pattern]) => pattern.test(words))?.[0];
}

/** A path segment after one of these is a secret even if it is short. */
export const SECRET_STEP =
  /^(keys?|code|otp)$|(^|[-_])(tokens?|secret|reset|recover(y)?|forgot|verify|verification|confirm(ation)?|activat(e|ion)|invit(e|ation)s?|magic|unlock|unsubscribe)([-_]|$)|^(reset|forgot|set|new)-?password$/i;

/** After one of these comes the id of something that is public or behind a sign-in, so knowing it opens nothing. */
export const NAMING_STEP =
  /^(commits?|blob|tree|blame|compare|raw|dp|sku|status|(product|item|issue|pull|run|job|build|post|article|user|customer|project|task|ticket|board|team|workspace|channel|dashboard|order|event|record)s?)$/i;

/** "Security code" and "verification code" in the languages that have most users, and a code that was sent. */
const SECRET_CODE = [
  '(?:security|verification|confirmation|authentication|recovery|backup) code|code (?:\\S+ ){0,3}(?:sent|texted|emailed)|(?:sent|texted|emailed) (?:\\S+ ){0,3}code',
  '(?:sicherheits|beveiligings|verificatie|säkerhets|sikkerheds|sikkerhets|verifierings)[ck]od|turvakoodi|vahvistuskoodi',
  '[ck][oó]d(?:e|ice|igo|ul)? (?:d[ei] )?(?:s[eé][cg]uri|seguran|sicurezza|v[eé]rifica|bezpiecze|zabezpiecz|weryfika|keamanan|verifikasi)',
  '(?:bezpečnostn[íý]|ověřovací|biztonsági|güvenlik|doğrulama) k[oó]d|mã (?:bảo mật|xác)',
  'код (?:безопасности|подтверждения|безпеки|підтвердження)|(?:защитный|проверочный) код|κωδικός (?:ασφαλείας|επαλήθευσης)',
  'セキュリティー? ?コード|認証コード|確認コード|暗証番号|パスワード|安全[码碼]|[验驗][证證][码碼]|密[码碼]|보안 ?코드|인증 ?(?:번호|코드)|비밀번호',
  'رمز (?:الأمان|التحقق)|קוד (?:אבטחה|אימות)|सुरक्षा कोड|รหัสความปลอดภัย',
].join('|');

const ASKING = new RegExp(
  `${PASSWORD}|secret(?!a)|one ?time ?(?:code|pin|key)|(?:api|access|private) ?key|(?:seed|recovery) phrase|\\b(?:pwd?|pass|pin|t?otp|2 ?fa|mfa|cv[cv]2?|token)\\b|${SECRET_CODE}`,
);

const ONLY_ABOUT = new RegExp(
  `\\b(?:password|pass|secret|token|(?:api|access|private) ?key) (?:${ABOUT})\\b|\\b(?:boarding|day|season) pass\\b|\\bpin\\b.{0,20}\\b(?:postal|gpio)\\b|\\b(?:postal|gpio)\\b.{0,20}\\bpin\\b`,
  'g',
);

const spoken = (wording: string): string =>
  wording
    .replace(/(\p{Ll})(\p{Lu})/gu, '$1 $2')
    .replace(/([a-z])(\d)/gi, '$1 $2')
    .replace(/[\s\p{P}]+/gu, ' ')
    .toLowerCase();

/** Whether a label, a field's name or a question asks for a secret. */
export const asksForSecret = (wording: string): boolean => ASKING.test(spoken(wording).replace(ONLY_ABOUT, ''));

/** The same for a code alone, which is all that the text before a field without a label can be trusted for. */
export const asksForCode = (wording: string): boolean => new RegExp(SECRET_CODE).test(spoken(wording));

/** Whether the wording has a secret's word and asks for something else, as "Token name" does. */
export const onlyMentionsSecret = (wording: string): boolean =>
  spoken(wording).search(ONLY_ABOUT) >= 0 && !asksForSecret(wording);
