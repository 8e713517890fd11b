import test from 'ava';
import fc from 'fast-check';
import { agentOf } from '../../dist/clicks/agent.js';
import { abbreviate, spellOut } from '../../dist/clicks/shorthand.js';

const IOS = 'Mozilla/5.0 (iPhone; CPU iPhone OS 18_5 like Mac OS X) AppleWebKit/605.1.15 (KHTML, like Gecko)';
const webView = (model) =>
  `Mozilla/5.0 (Linux; Android 15; ${model} Build/AP3A.240905.015; wv) AppleWebKit/537.36 (KHTML, like Gecko) Version/4.0 Chrome/140.0.7339.51 Mobile Safari/537.36`;
const ANDROID = webView('SM-S928B');
const WINDOWS =
  'Mozilla/5.0 (Windows NT 10.0; Win64; x64) AppleWebKit/537.36 (KHTML, like Gecko) Chrome/140.0.0.0 Safari/537.36';

const PEOPLE = [
  `${WINDOWS} Edg/140.0.0.0`,
  `${WINDOWS} OPR/122.0.0.0`,
  `${WINDOWS} YaBrowser/25.8.0.0 Yowser/2.5`,
  'Mozilla/5.0 (X11; Linux x86_64; rv:143.0) Gecko/20100101 Firefox/143.0',
  'Mozilla/5.0 (Android 15; Mobile; rv:143.0) Gecko/143.0 Firefox/143.0',
  `${IOS} Version/18.5 Mobile/15E148 Safari/604.1`,
  `${IOS} Version/18.5 Mobile/15E148 Safari/604.1 Ddg/18.5`,
  `${IOS} Mobile/15E148`,
  `${IOS} GSA/385.0.802777702 Mobile/15E148 Safari/604.1`,
  `${IOS} Mobile/22F76 [FBAN/FBIOS;FBAV/528.0.0.38.75;FBDV/iPhone16,2;FBSN/iOS;FBLC/en_US]`,
  `${IOS} Mobile/22F76 Instagram 396.0.0.25.81 (iPhone16,2; iOS 18_5; en_US; en; scale=3.00; 1290x2796; IABMV/1)`,
  `${IOS} Mobile/22F76 Barcelona 396.0.0.25.81 (iPhone16,2; iOS 18_5; en_US)`,
  `${IOS} Version/18.5 Mobile/15E148 Snapchat/13.55.0.44 (like Safari/8621.2.5.10.10, panda)`,
  `${IOS} Mobile/15E148 [LinkedInApp]/9.31.1`,
  `${IOS} Mobile/15E148 [Pinterest/iOS]`,
  `${IOS} Mobile/22F76 Twitter for iPhone/11.20`,
  `${IOS} Mobile/15E148 Safari Line/15.13.0`,
  `${IOS} Mobile/15E148 KAKAOTALK/25.7.1 (INAPP)`,
  `${IOS} Mobile/15E148 Safari/605.1 NAVER(inapp; search; 2000; 12.14.1; 15PRO)`,
  `${IOS} Mobile/15E148 MicroMessenger/8.0.62(0x18003e2f) NetType/WIFI Language/zh_CN`,
  `${IOS} Mobile/15E148 Safari/604.1 [WAiOS/2.25.23]`,
  `${ANDROID} [FB_IAB/FB4A;FBAV/528.0.0.54.75;IABMV/1;]`,
  `${ANDROID} musical_ly_2024105030 JsSdk/1.0 NetType/WIFI Channel/googleplay AppName/musical_ly app_version/41.5.3 BytedanceWebview/d8a21c6`,
  `${ANDROID} Telegram-Android/11.14.1 (Google Pixel 9; Android 15; SDK 35; HIGH)`,
  `${ANDROID} Instagram 396.0.0.46.242 Android (35/15; 420dpi; 1080x2424; Google/google; Pixel 9; tokay; tokay; en_US)`,
  `${ANDROID} [Pinterest/Android]`,
  `${ANDROID} Snapchat/13.55.0.44 (SM-S928B; Android 15#S928BXXU4BYD9#35; gzip; )`,
  `${ANDROID} [WA4A/2.25.23.80;]`,
  `${ANDROID} TwitterAndroid`,
  `${ANDROID} YandexSearch/25.80 YandexSearchWebView/25.80`,
  `${ANDROID} GoogleApp/16.34.58`,
  webView('CUBOT KINGKONG 9'),
];

const MACHINES = [
  '',
  'curl/8.14.1',
  'WhatsApp/2.25.23.80 A',
  'TelegramBot (like TwitterBot)',
  'Slackbot-LinkExpanding 1.0 (+https://api.slack.com/robots)',
  'Mozilla/5.0 (compatible; Discordbot/2.0; +https://discordapp.com)',
  'Mozilla/5.0 (Windows NT 6.1; WOW64) SkypeUriPreview Preview/0.5',
  `${IOS} Version/18.5 Safari/604.1 facebookexternalhit/1.1 Facebot Twitterbot/1.0`,
  `${ANDROID} (compatible; Googlebot/2.1; +http://www.google.com/bot.html)`,
  WINDOWS.replace('Chrome', 'HeadlessChrome'),
];

test('browsers and in-app browsers are people', (t) => {
  t.deepEqual(
    PEOPLE.filter((userAgent) => agentOf(userAgent).isBot),
    [],
  );
});

test('crawlers, previews and scripts are not', (t) => {
  t.deepEqual(
    MACHINES.filter((userAgent) => !agentOf(userAgent).isBot),
    [],
  );
});

test('shorthand gives any user agent back as it was', (t) => {
  const text = fc.array(fc.oneof(fc.string(), fc.constantFrom('~', '~b', ...PEOPLE))).map((parts) => parts.join(''));
  fc.assert(
    fc.property(text, (userAgent) => t.is(spellOut(abbreviate(userAgent)), userAgent)),
    { seed: 4 },
  );
  t.true(abbreviate(WINDOWS).length < 12);
});
