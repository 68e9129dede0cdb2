//! For each source, a workflow's opening lines and where a typical event keeps its facts.

use definition::SourceKind;

pub struct Example {
    pub settings: &'static str,
    /// Templates.
    pub name: &'static str,
    pub email: &'static str,
    pub request: &'static str,
}

pub fn example(kind: SourceKind) -> Example {
    match kind {
        SourceKind::Bearer => BEARER,
        SourceKind::Shopify => SHOPIFY,
        SourceKind::ShopifyFlow => SHOPIFY_FLOW,
        SourceKind::StandardWebhooks => STANDARD_WEBHOOKS,
        SourceKind::Stripe => STRIPE,
        SourceKind::Github => GITHUB,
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
when = "event.type == 'checkout.session.completed'"
key = ["/data/object/id"]              # one operation for each checkout, even if Stripe makes two events of it
compare = ["/data/object"]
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
