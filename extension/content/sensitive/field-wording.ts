// How pages word their fields in English, German, French and Spanish. The patterns meet lower-case words without
// accents, one space apart. In them a space also matches no space, as in "cardnumber".
import type { FieldPurpose } from './field-purpose.ts';

/** The first pattern that matches decides, so the narrower wording comes first. */
export type Wording = [FieldPurpose, RegExp][];

const anyOf = (...wordings: string[]): RegExp => new RegExp(`\\b(?:${wordings.join('|').replaceAll(' ', ' ?')})\\b`);

const PASSWORD = '(password|passwd|pwd|passphrase|passwort|kennwort|mot de passe|contrasena)';
const AGAIN = '(confirm\\w*|repeat|retype|re enter|again|wiederhol\\w*|bestatig\\w*|repet\\w*|repit\\w*)';
const NEW = '(new|create|choose|neues|nouveau|nueva|crear?)';
const EXPIRY = '(exp|expiry|expiration|expires|ablauf\\w*|gultig\\w*|caducidad|vencimiento|expiracion|cc|card)';
const MONTH = '(month|monat|mois|mes|mm)';
const YEAR = '(year|jahr|annee|ano|yy|yyyy|jj|jjjj|aa|aaaa)';
const ADDRESS = '(address|addr|street|adresse|adresszeile|direccion)';
const YOUR = '((your|ihr|ihre|dein|deine|votre|tu|su|billing|shipping|delivery|customer|contact|home) )?';

export const SEARCH_FIELD = anyOf(
  '^(q|s)$|search(box|field|term|input)?|query|keywords?|such(e|en|begriff|feld)|durchsuchen',
  'recherche[rz]?|chercher|buscar?|busqueda|buscador',
);

/** Words that make a field something else, whatever it seems to be: "Gift card number", "Company name". */
export const OTHER_FIELD = anyOf(
  'company|organi[sz]ation|firma|firmenname|societe|entreprise|empresa',
  'coupon|promo|discount|voucher|gift|loyalty|gutschein\\w*|geschenk\\w*|cadeau|fidelite|cupon|regalo',
  'comments?|message|subject|review|note|kommentar|nachricht|betreff|commentaire|comentario|mensaje|asunto',
  'hint|question|captcha|birth\\w*|dob|geburts\\w*|naissance|nacimiento|passport|licen[sc]e|iban',
  '(phone|dial|dialling|calling) (country|code|prefix)|area code|extension|vorwahl|indicatif|prefijo',
);

export const FIELD_WORDING: Wording = [
  ['cc-csc', anyOf('cvc|cvv|csc|cvn|card (security|verification) \\w+|card code|\\w*pruf(nummer|ziffer)|cryptogramme')],
  [
    'one-time-code',
    anyOf(
      't?otp|mfa|2 fa|one time \\w+|two factor|(verification|authentication|authenticator|sms|login|digit) code',
      'einmal\\w+|(bestatigungs|verifizierungs)code|code de verification|usage unique|codigo de verificacion|solo uso',
    ),
  ],
  ['new-password', anyOf(`(${NEW}|${AGAIN}) (\\w+ )?${PASSWORD}|${PASSWORD} (${AGAIN}|new|2)`)],
  [
    'cc-name',
    anyOf(
      'name on (the |your )?card|card holder( name)?|(cc|card) (name|owner)|holder name|karteninhaber(in)?',
      'name auf der karte|titulaire|nom (figurant )?sur la carte|titular|nombre (en|de) la tarjeta',
    ),
  ],
  ['cc-exp', anyOf(`${MONTH} ${YEAR}`)],
  ['cc-exp-month', anyOf(`${EXPIRY} (date )?${MONTH}|${MONTH} (of |de |d )?${EXPIRY}`)],
  ['cc-exp-year', anyOf(`${EXPIRY} (date )?${YEAR}|${YEAR} (of |de |d )?${EXPIRY}`)],
  [
    'cc-number',
    anyOf(
      '(credit |debit )?card (number|num|no|nr)|cc (number|num|no)|(kredit)?karten (nummer|nr)',
      '(numero|n) de (la )?(carte|tarjeta)',
    ),
  ],
  [
    'username',
    anyOf(
      'user (name|id)|login (name|id)|account name|(be)?nutzer (name|kennung)|anmeldename',
      'identifiant|nom d utilisateur|nombre de usuario|^usuario|o usuario',
    ),
  ],
  ['email', anyOf('e mail( address| adresse)?|courriel|adresse (mail|electronique)|correo')],
  ['current-password', anyOf(PASSWORD)],
  [
    'tel',
    anyOf('(tele)?phone( number)?|tel|mobile number|(telefon|handy|mobil)(nummer)?|portable|telefono|movil|celular'),
  ],
  [
    'name',
    anyOf(
      'full name|first (name )?(and )?last name|vor (name )?und nachname|vollstandiger name',
      'nom complet|nom (et )?prenom|prenom (et )?nom|nombre completo|nombre y apellidos?',
    ),
  ],
  ['given-name', anyOf('(first|given|fore) name|fname|vorname|prenom|nombre de pila')],
  ['family-name', anyOf('(last|family|sur) name|lname|nachname|familienname|nom de famille|apellidos?')],
  ['postal-code', anyOf('zip( code)?|post(al)? code|plz|postleitzahl|(code|codigo) postal')],
  ['country', anyOf('country|land|lieferland|pays|pais')],
  ['address-level1', anyOf('state|province|county|region|bundesland|kanton|departement|provincia|estado')],
  ['address-level2', anyOf('city|town|suburb|stadt|ort|wohnort|ville|commune|ciudad|localidad|poblacion|municipio')],
  [
    'address-line2',
    anyOf(`${ADDRESS} (line |ligne |linea )?2|line 2|apartment|apt|suite|adresszusatz|complement|appartement|piso`),
  ],
  ['address-line1', anyOf(`${ADDRESS} (line |ligne |linea )?1|line 1`)],
  ['street-address', anyOf('street( address)?|strasse|rue|calle|domicilio')],
];

/** Wording that counts only when nothing about the field says more: a "Name" may be the cardholder's. */
export const VAGUE_WORDING: Wording = [
  ['cc-csc', anyOf('security code|sicherheitscode|code de securite|codigo de seguridad')],
  [
    'cc-exp',
    anyOf('exp( date)?|expiry|expiration|expires|valid thru|ablaufdatum|gultig bis|caducidad|vencimiento|expiracion'),
  ],
  ['cc-number', anyOf('^(credit card|kreditkarte|carte bancaire|tarjeta de credito)$')],
  ['username', anyOf('^(user|login|benutzer|utilisateur)$')],
  ['tel', anyOf('^(mobile|cell)$')],
  ['name', anyOf(`^${YOUR}name$`)],
  ['family-name', anyOf(`^${YOUR}nom$`)],
  ['given-name', anyOf(`^${YOUR}nombre$`)],
  [
    'street-address',
    anyOf(
      `^${YOUR}(address|(liefer|rechnungs)?(adresse|anschrift)|direccion)( de (livraison|facturation|envio|facturacion))?$`,
    ),
  ],
];
