use super::*;

pub const GOOGLE_SHEETS: Vendor =
    Vendor { name: "google-sheets", key_variable: "GOOGLE_SERVICE_ACCOUNT", create_path: ":append", answer, ..PLAIN };

const SHEET: &str = "/v4/spreadsheets/1AbC/values/%27Sheet1%27!";

/// In PEM, and its public half in DER.
pub fn rsa_key() -> &'static (String, Vec<u8>) {
    static PAIR: std::sync::LazyLock<(String, Vec<u8>)> = std::sync::LazyLock::new(|| {
        let openssl =
            |args: &str, input: &str| Ran::of(std::process::Command::new("openssl").args(args.split(' ')), input).ok();
        let private = openssl("genpkey -algorithm RSA -pkeyopt rsa_keygen_bits:2048", "");
        let public: String =
            openssl("rsa -RSAPublicKey_out", &private).lines().filter(|it| !it.starts_with('-')).collect();
        (private, data_encoding::BASE64.decode(public.as_bytes()).unwrap())
    });
    &PAIR
}

fn error(status: u16, message: &str) -> Answer {
    Answer::json(status, &json!({ "error": { "code": status, "message": message } }))
}

fn sign_in(request: &HttpRequest) -> Answer {
    use ring::signature::{RSA_PKCS1_2048_8192_SHA256, UnparsedPublicKey};
    let (form, decode) =
        (form_of(request), |part: &str| data_encoding::BASE64URL_NOPAD.decode(part.as_bytes()).unwrap());
    let (message, signature) = form["assertion"].as_str().unwrap().rsplit_once('.').unwrap();
    let claims: Value = serde_json::from_slice(&decode(message.split('.').nth(1).unwrap())).unwrap();
    let key = UnparsedPublicKey::new(&RSA_PKCS1_2048_8192_SHA256, &rsa_key().1);
    let is_good = form["grant_type"] == "urn:ietf:params:oauth:grant-type:jwt-bearer"
        && key.verify(message.as_bytes(), &decode(signature)).is_ok()
        && claims["iss"] == KEY
        && claims["scope"] == "https://www.googleapis.com/auth/spreadsheets"
        && claims["aud"] == format!("http://{}/token", request.header("host").unwrap())
        && (1..=3600).contains(&(claims["exp"].as_i64().unwrap() - claims["iat"].as_i64().unwrap()));
    match is_good {
        true => Answer::json(200, &json!({ "access_token": "a-google-token", "expires_in": 3599 })),
        false => Answer::json(400, &json!({ "error": "invalid_grant" })),
    }
}

fn answer(account: &mut Account, request: &HttpRequest) -> Answer {
    match request.path().strip_prefix(SHEET) {
        _ if request.path() == "/token" => sign_in(request),
        _ if !has_bearer(request, "a-google-token") => error(401, "Request had invalid authentication credentials."),
        Some("A1:append") => {
            let mut row = request.json()["values"][0].clone();
            if request.query("valueInputOption").is_none_or(|it| it != "RAW") {
                let formulas = row.as_array_mut().unwrap().iter_mut().filter(|it| it.to_string().starts_with("\"="));
                formulas.for_each(|cell| *cell = json!("#RAN"));
            }
            if request.query("insertDataOption").is_none_or(|it| it != "INSERT_ROWS") {
                account.tasks.pop();
            }
            let range = format!("Sheet1!A{}", account.save(row));
            Answer::json(200, &json!({ "updates": { "updatedRange": range, "updatedRows": 1 } }))
        }
        Some("A:A") => {
            let mut answer = json!({ "range": "Sheet1!A1:A1000", "majorDimension": "ROWS" });
            if std::mem::take(&mut account.lag) == 0 && !account.tasks.is_empty() {
                answer["values"] = account.tasks.iter().map(|row| Value::from_iter(row.get(0).cloned())).collect();
            }
            Answer::json(200, &answer)
        }
        _ => error(400, "Unable to parse range"),
    }
}
