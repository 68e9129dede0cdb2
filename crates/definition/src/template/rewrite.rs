//! Spells a template's expressions anew, with the functions of `operators` in place of MiniJinja's operators.

use minijinja::machinery::{
    Token,
    ast::{BinOp, BinOpKind, CallArg, Compare, CompareOpKind, Expr, Filter, UnaryOpKind},
    parse_expr, tokenize,
};

use super::{engine::Dialect, operators::COMPARISONS};

/// What an expression's value is wanted as.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Wanted {
    Any,
    Number,
    Truth,
}

/// None if nothing in it changes.
pub(super) fn rewritten(source: &str, dialect: Dialect) -> Option<String> {
    let tokens: Vec<_> = tokenize(source, false, Default::default()).collect::<Result<_, _>>().ok()?;
    let (mut text, mut copied) = (String::new(), 0);
    for tag in tokens.split(|(token, _)| matches!(token, Token::VariableEnd | Token::BlockEnd)) {
        let after = |wanted: fn(&Token) -> bool| tag.iter().position(|(token, _)| wanted(token)).map(|at| at + 1);
        let Some(start) = after(|token| matches!(token, Token::VariableStart | Token::BlockStart)) else { continue };
        let (first, wanted) = match (&tag[start - 1].0, tag.get(start).map(|(token, _)| token)) {
            (Token::VariableStart, _) => (Some(start), Wanted::Any),
            (_, Some(Token::Ident("if" | "elif"))) => (Some(start + 1), Wanted::Truth),
            (_, Some(Token::Ident("set"))) => (after(|token| matches!(token, Token::Assign)), Wanted::Any),
            (_, Some(Token::Ident("for"))) => (after(|token| matches!(token, Token::Ident("in"))), Wanted::Any),
            _ => continue,
        };
        let Some(((_, first), (_, last))) = first.and_then(|at| tag.get(at)).zip(tag.last()) else { continue };
        let (from, to) = (first.start_offset as usize, last.end_offset as usize);
        let Some(Ok(expression)) = source.get(from..to).map(parse_expr) else { continue };
        let mut printer = Printer { dialect, has_changed: false };
        // In a `for`, an `if` with no `else` is the loop's filter, and any other must stay in its brackets.
        let printed = match &expression {
            Expr::IfExpr(it) if it.false_expr.is_some() => printer.operand(&expression, wanted),
            _ => printer.print(&expression, wanted),
        };
        if printer.has_changed {
            text.extend([&source[copied..from], " ", &printed, " "]);
            copied = to;
        }
    }
    (copied > 0).then(|| text + &source[copied..])
}

struct Printer {
    dialect: Dialect,
    has_changed: bool,
}

impl Printer {
    fn call(&mut self, function: &str, arguments: &[String]) -> String {
        self.has_changed = true;
        format!("_{function}({})", arguments.join(", "))
    }

    /// Fit to stand beside any operator.
    fn operand(&mut self, expression: &Expr, wanted: Wanted) -> String {
        let printed = self.print(expression, wanted);
        let is_compound = matches!(
            expression,
            Expr::UnaryOp(_) | Expr::BinOp(_) | Expr::Compare(_) | Expr::IfExpr(_) | Expr::Filter(_) | Expr::Test(_)
        );
        if is_compound { format!("({printed})") } else { printed }
    }

    fn print(&mut self, expression: &Expr, wanted: Wanted) -> String {
        let printed = self.spell(expression, wanted);
        match wanted {
            Wanted::Number if !expression.as_const().is_some_and(|it| it.is_number()) => {
                self.call("number", &[printed, name(expression)])
            }
            Wanted::Truth if self.dialect == Dialect::Rule => self.call("truth", &[printed]),
            _ => printed,
        }
    }

    fn spell(&mut self, expression: &Expr, wanted: Wanted) -> String {
        match expression {
            Expr::Var(it) => it.id.to_owned(),
            Expr::Const(it) => it.value.as_str().map_or_else(|| it.value.to_string(), quoted),
            Expr::GetAttr(it) => format!("{}.{}", self.operand(&it.expr, Wanted::Any), it.name),
            Expr::GetItem(it) => {
                format!("{}[{}]", self.operand(&it.expr, Wanted::Any), self.print(&it.subscript_expr, Wanted::Any))
            }
            Expr::Slice(it) => {
                let bounds =
                    [&it.start, &it.stop, &it.step].map(|it| it.as_ref().map(|it| self.operand(it, Wanted::Any)));
                format!("{}[{}]", self.operand(&it.expr, Wanted::Any), bounds.map(Option::unwrap_or_default).join(":"))
            }
            Expr::UnaryOp(it) => match it.op {
                UnaryOpKind::Not => format!("not {}", self.operand(&it.expr, Wanted::Truth)),
                UnaryOpKind::Neg => format!("-{}", self.operand(&it.expr, Wanted::Number)),
            },
            Expr::BinOp(it) => self.binary(it, wanted),
            Expr::Compare(it) => self.chain(it),
            Expr::IfExpr(it) => {
                let (then, test) =
                    (self.operand(&it.true_expr, Wanted::Any), self.operand(&it.test_expr, Wanted::Truth));
                let otherwise = it.false_expr.as_ref().map(|it| format!(" else {}", self.operand(it, Wanted::Any)));
                format!("{then} if {test}{}", otherwise.unwrap_or_default())
            }
            Expr::Filter(it) => self.filter(it),
            Expr::Test(it) => {
                format!("{} is {}({})", self.operand(&it.expr, Wanted::Any), it.name, self.arguments(&it.args))
            }
            Expr::Call(it) => format!("{}({})", self.operand(&it.expr, Wanted::Any), self.arguments(&it.args)),
            Expr::List(it) => format!("[{}]", self.items(&it.items).concat()),
            Expr::Tuple(it) => format!("({})", self.items(&it.items).concat()),
            Expr::Map(it) => {
                let keys: Vec<_> = it.keys.iter().map(|key| self.operand(key, Wanted::Any)).collect();
                let pairs = keys.iter().zip(self.items(&it.values)).map(|(key, value)| format!("{key}: {value}"));
                format!("{{ {} }}", pairs.collect::<String>())
            }
        }
    }

    /// Each with its comma.
    fn items(&mut self, items: &[Expr]) -> Vec<String> {
        items.iter().map(|item| self.print(item, Wanted::Any) + ", ").collect()
    }

    fn arguments(&mut self, arguments: &[CallArg]) -> String {
        let spelt = arguments.iter().map(|argument| match argument {
            CallArg::Pos(value) => self.print(value, Wanted::Any),
            CallArg::Kwarg(name, value) => format!("{name}={}", self.print(value, Wanted::Any)),
            CallArg::PosSplat(value) => format!("*{}", self.operand(value, Wanted::Any)),
            CallArg::KwargSplat(value) => format!("**{}", self.operand(value, Wanted::Any)),
        });
        spelt.collect::<Vec<_>>().join(", ")
    }

    fn filter(&mut self, filter: &Filter) -> String {
        let Some(input) = &filter.expr else { return filter.name.to_owned() };
        let input = match filter.name {
            "money" | "number" | "round" | "abs" => self.operand(input, Wanted::Number),
            // They would make 0 of what is no number.
            "int" | "float" if self.dialect == Dialect::Rule && filter.args.is_empty() => {
                self.operand(input, Wanted::Number)
            }
            // A workflow's `when` meets events of other shapes, which lack the field.
            "int" | "float" if self.dialect == Dialect::Filter && filter.args.is_empty() => {
                let (number, plain) = (self.operand(input, Wanted::Number), self.operand(input, Wanted::Any));
                format!("({number} if {plain} else {plain})")
            }
            "date" | "after" => {
                let time = self.print(input, Wanted::Any);
                self.call("time", &[time, name(input)])
            }
            _ => self.operand(input, Wanted::Any),
        };
        format!("{input} | {}({})", filter.name, self.arguments(&filter.args))
    }

    fn binary(&mut self, BinOp { op, left, right }: &BinOp, wanted: Wanted) -> String {
        let mut both = |wanted| [left, right].map(|side| self.operand(side, wanted));
        // `"-" * 20` repeats.
        let is_repeatable =
            |side: &Expr| side.as_const().is_some_and(|it| !it.is_number()) || matches!(side, Expr::List(_));
        let as_truth = if wanted == Wanted::Truth { wanted } else { Wanted::Any };
        let exactly = match op {
            BinOpKind::Eq => return self.comparison("==", left, right),
            BinOpKind::Ne => return self.comparison("!=", left, right),
            BinOpKind::Lt => return self.comparison("<", left, right),
            BinOpKind::Lte => return self.comparison("<=", left, right),
            BinOpKind::Gt => return self.comparison(">", left, right),
            BinOpKind::Gte => return self.comparison(">=", left, right),
            BinOpKind::In => return self.comparison("in", left, right),
            BinOpKind::ScAnd => return both(as_truth).join(" and "),
            BinOpKind::ScOr => return both(as_truth).join(" or "),
            BinOpKind::Concat => return both(Wanted::Any).join(" ~ "),
            BinOpKind::Div => return both(Wanted::Number).join(" / "),
            BinOpKind::FloorDiv => return both(Wanted::Number).join(" // "),
            BinOpKind::Rem => return both(Wanted::Number).join(" % "),
            BinOpKind::Pow => return both(Wanted::Number).join(" ** "),
            BinOpKind::Mul if is_repeatable(left) || is_repeatable(right) => return both(Wanted::Any).join(" * "),
            BinOpKind::Add if wanted != Wanted::Number && (is_repeatable(left) || is_repeatable(right)) => {
                return both(Wanted::Any).join(" + ");
            }
            BinOpKind::Add if wanted != Wanted::Number => {
                let [a, b] = both(Wanted::Any);
                return self.call("add", &[a, b, name(left), name(right)]);
            }
            BinOpKind::Add => "+",
            BinOpKind::Sub => "-",
            BinOpKind::Mul => "*",
        };
        let [a, b] = both(Wanted::Number);
        self.call("calculate", &[quoted(exactly), a, b])
    }

    /// `a < b < c`
    fn chain(&mut self, chain: &Compare) -> String {
        let lefts = std::iter::once(&chain.expr).chain(chain.ops.iter().map(|link| &link.expr));
        let links = lefts.zip(&chain.ops).map(|(left, link)| {
            let (negation, operator) = match link.op {
                CompareOpKind::Eq => ("", "=="),
                CompareOpKind::Ne => ("", "!="),
                CompareOpKind::Lt => ("", "<"),
                CompareOpKind::Lte => ("", "<="),
                CompareOpKind::Gt => ("", ">"),
                CompareOpKind::Gte => ("", ">="),
                CompareOpKind::In => ("", "in"),
                CompareOpKind::NotIn => ("not ", "in"),
            };
            format!("{negation}({})", self.comparison(operator, left, &link.expr))
        });
        links.collect::<Vec<_>>().join(" and ")
    }

    fn comparison(&mut self, operator: &str, left: &Expr, right: &Expr) -> String {
        let is_number = |side: &Expr| side.as_const().is_some_and(|it| it.is_number());
        let is_numeric = operator.starts_with(['<', '>']) || is_number(left) || is_number(right);
        let [a, b] = [left, right].map(|side| match side {
            Expr::BinOp(sum) if matches!(sum.op, BinOpKind::Add) && is_numeric => self.operand(side, Wanted::Number),
            _ => self.operand(side, Wanted::Any),
        });
        match COMPARISONS.iter().find(|(it, _)| *it == operator) {
            Some((_, tests)) => self.call(tests[0], &[a, b, name(left), name(right)]),
            None if self.dialect == Dialect::Rule => self.call("in", &[a, b]),
            None => format!("{a} in {b}"),
        }
    }
}

fn quoted(text: &str) -> String {
    serde_json::Value::from(text).to_string()
}

/// What to call the value in a complaint, in quotes: the field that it comes from, if there is one.
fn name(expression: &Expr) -> String {
    fn path(expression: &Expr) -> Option<String> {
        match expression {
            Expr::Var(it) => Some(it.id.to_owned()),
            Expr::GetAttr(it) => Some(format!("{}.{}", path(&it.expr)?, it.name)),
            Expr::GetItem(it) => Some(format!("{}[{:?}]", path(&it.expr)?, it.subscript_expr.as_const()?)),
            Expr::Filter(it) => path(it.expr.as_ref()?),
            _ => expression.as_const().map(|value| format!("{value:?}")),
        }
    }
    quoted(&path(expression).unwrap_or_else(|| "a value".to_owned()))
}
