//! For each source, a workflow's opening lines and where a typical event keeps its facts.

pub struct Example {
    pub settings: &'static str,
    /// Templates.
    pub name: &'static str,
    pub email: &'static str,
    pub request: &'static str,
}

pub fn example(kind: &str) -> Example {
    match kind {
        "url" => URL,
        "hmac" => HMAC,
        "shopify" => SHOPIFY,
        "shopify-flow" => SHOPIFY_FLOW,
        "standard-webhooks" => STANDARD_WEBHOOKS,
        "stripe" => STRIPE,
        "github" => GITHUB,
        "typeform" => TYPEFORM,
        "tally" => TALLY,
        "woocommerce" => WOOCOMMERCE,
        "calendly" => CALENDLY,
        "hubspot" => HUBSPOT,
        "meta" => META,
        "slack" => SLACK,
        "telegram" => TELEGRAM,
        _ => BEARER,
    }
}

const BEARER: Example = Example {
    settings: r#"# Senders put this secret in the header "Authorization: Bearer ...". Keep it out of version control.
source = { kind = "bearer", secret = "$SECRET" }
key = ["/request_id"]                  # the same on every retry of one request, and different for each request
contact = "/contact/id""#,
    name: "{{ event.contact.name }}",
    email: "{{ event.contact.email }}",
    request: "request {{ event.request_id }}",
};

const SHOPIFY: Example = Example {
    settings: r#"# Written for the topic orders/create. See docs/services/shopify.md.
source = { kind = "shopify", secret = { env = "SHOPIFY_CLIENT_SECRET" } }
key = ["/id"]                          # one operation for each order
contact = "/customer/id""#,
    name: "{{ event.customer.first_name | default('customer') }}",
    email: "{{ event.email }}",
    request: "order {{ event.name }}",
};

const SHOPIFY_FLOW: Example = Example {
    settings: r#"# Written for an action with the fields name and email. See docs/services/shopify-flow.md.
# Without a `key`, each run of the action is one request.
source = { kind = "shopify-flow", secret = { env = "SHOPIFY_CLIENT_SECRET" } }"#,
    name: "{{ event.properties.name }}",
    email: "{{ event.properties.email }}",
    request: "request {{ event.action_run_id }}",
};

const STANDARD_WEBHOOKS: Example = Example {
    settings: r#"# See docs/services/standard-webhooks.md. Without a `key`, each webhook-id is one request.
source = { kind = "standard-webhooks", secret = { env = "WEBHOOK_SECRET" } }
# when = "event.type == 'contact.created'""#,
    name: "{{ event.data.name }}",
    email: "{{ event.data.email }}",
    request: "request {{ event.data.id }}",
};

const STRIPE: Example = Example {
    settings: r#"# See docs/services/stripe.md.
source = { kind = "stripe", secret = { env = "STRIPE_WEBHOOK_SECRET" } }
when = """event.type in ['checkout.session.completed', 'checkout.session.async_payment_succeeded'] \
  and event.data.object.payment_status == 'paid'"""
key = ["/data/object/id"]              # one operation for each checkout, whichever event says that it is paid
compare = ["/data/object/amount_total", "/data/object/currency"]
contact = "/data/object/customer""#,
    name: "{{ event.data.object.customer_details.name | default('customer') }}",
    email: "{{ event.data.object.customer_details.email }}",
    request: "order {{ event.data.object.id }}",
};

const GITHUB: Example = Example {
    settings: r#"# See docs/services/github.md. Its events hold no address, so the mail goes to a fixed one.
source = { kind = "github", secret = { env = "GITHUB_WEBHOOK_SECRET" } }
when = "headers['x-github-event'] == 'issues' and event.action == 'opened'"
key = ["/issue/id"]                    # one operation for each issue
contact = "/issue/user/id""#,
    name: "{{ event.issue.user.login }}",
    email: "team@example.com",
    request: "issue {{ event.issue.number }}",
};

const URL: Example = Example {
    settings: r#"# The sender's address is /hooks/campaign/ and then this secret. See docs/services/url.md.
source = { kind = "url", secret = "$SECRET" }
key = ["/request_id"]                  # a hidden field of the form, with a new value for each request
contact = "/email""#,
    name: "{{ event.name }}",
    email: "{{ event.email }}",
    request: "request {{ event.request_id }}",
};

const HMAC: Example = Example {
    settings: r#"# Say how your sender signs its requests. See docs/services/hmac.md.
source = { kind = "hmac", header = "X-Signature", encoding = "hex", secret = { env = "WEBHOOK_SECRET" } }
key = ["/request_id"]                  # the same on every retry of one request, and different for each request
contact = "/contact/id""#,
    name: "{{ event.contact.name }}",
    email: "{{ event.contact.email }}",
    request: "request {{ event.request_id }}",
};

const TYPEFORM: Example = Example {
    settings: r#"# Written for a form whose questions have the references name and email. See docs/services/typeform.md.
source = { kind = "typeform", secret = { env = "TYPEFORM_SECRET" } }
when = "event.event_type == 'form_response'"   # not a partial response
contact = "/answers/email""#,
    name: "{{ event.answers.name | default('customer') }}",
    email: "{{ event.answers.email }}",
    request: "response {{ event.form_response.token }}",
};

const TALLY: Example = Example {
    settings: r#"# Written for a form whose questions have the labels Name and Email. See docs/services/tally.md.
source = { kind = "tally", secret = { env = "TALLY_SECRET" } }
contact = "/answers/Email""#,
    name: "{{ event.answers.Name | default('customer') }}",
    email: "{{ event.answers.Email }}",
    request: "response {{ event.data.responseId }}",
};

const WOOCOMMERCE: Example = Example {
    settings: r#"# Subscribe both "Order created" and "Order updated". See docs/services/woocommerce.md.
source = { kind = "woocommerce", secret = { env = "WOOCOMMERCE_SECRET" } }
when = "event.status in ['processing', 'completed']"   # paid
key = ["/id"]                          # one operation for each order, however often it changes
compare = ["/total", "/billing/email"]
contact = "/billing/email""#,
    name: "{{ event.billing.first_name | default('customer') }}",
    email: "{{ event.billing.email }}",
    request: "order {{ event.number }}",
};

const CALENDLY: Example = Example {
    settings: r#"# See docs/services/calendly.md.
source = { kind = "calendly", secret = { env = "CALENDLY_SIGNING_KEY" } }
when = "event.event == 'invitee.created' and not event.payload.old_invitee"   # a booking, and no reschedule
contact = "/payload/email""#,
    name: "{{ event.payload.name }}",
    email: "{{ event.payload.email }}",
    request: "your booking",
};

const HUBSPOT: Example = Example {
    settings: r#"# See docs/services/hubspot-webhooks.md. Its events hold no address, so the mail goes to a fixed one.
source = { kind = "hubspot", secret = { env = "HUBSPOT_CLIENT_SECRET" } }
when = "event.subscriptionType in ['contact.creation', 'object.creation']"
contact = "/objectId""#,
    name: "team",
    email: "team@example.com",
    request: "record {{ event.objectId }}",
};

const META: Example = Example {
    settings: r#"# Its events hold no answers: docs/services/meta.md shows the stage that reads them.
source = { kind = "meta", secret = { env = "META_APP_SECRET" }, verify_token = "$SECRET" }
when = "event.field == 'leadgen'"
contact = "/value/leadgen_id""#,
    name: "team",
    email: "team@example.com",
    request: "lead {{ event.value.leadgen_id }}",
};

const SLACK: Example = Example {
    settings: r#"# See docs/services/slack-events.md. Its events hold no address, so the mail goes to a fixed one.
source = { kind = "slack", secret = { env = "SLACK_SIGNING_SECRET" } }
when = "event.event.type == 'app_mention' and not event.event.bot_id"   # or a bot could answer itself for ever
contact = "/event/user""#,
    name: "team",
    email: "team@example.com",
    request: "mention {{ event.event_id }}",
};

const TELEGRAM: Example = Example {
    settings: r#"# Give setWebhook this secret as its secret_token. See docs/services/telegram-updates.md.
source = { kind = "telegram", secret = "$SECRET" }
when = "event.message.text"
contact = "/message/from/id""#,
    name: "team",
    email: "team@example.com",
    request: "message {{ event.update_id }}",
};
