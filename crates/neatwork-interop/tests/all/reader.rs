//! Works out a formula from its text alone, as a person would.

use std::collections::BTreeMap;

type Values = BTreeMap<String, f64>;

pub struct Reader<'a> {
    text: &'a str,
    previous: Values,
}

impl<'a> Reader<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { text, previous: Values::new() }
    }

    /// The rest of the comment that starts so.
    fn note(&self, start: &str) -> Option<&'a str> {
        self.text.lines().find_map(|line| line.strip_prefix("# ")?.strip_prefix(start))
    }

    pub fn list(&self, title: &str) -> Vec<&'a str> {
        self.note(&format!("{title}: ")).map_or(Vec::new(), |list| list.split(", ").collect())
    }

    /// Inputs that are said to be unused are withheld.
    pub fn step(&mut self, inputs: &[f32]) -> Vec<f64> {
        let (mut values, unused) = (Values::new(), self.list("Inputs that are not used"));
        let mut set = |symbol: &str, value: &dyn Fn(&Values) -> f64| {
            assert_eq!(tokens(symbol), [symbol]);
            assert!(values.insert(symbol.into(), value(&values)).is_none(), "{symbol} is twice");
        };
        for (symbol, &input) in self.list("Inputs").into_iter().zip(inputs) {
            if !unused.contains(&symbol) {
                set(symbol, &|_| input.into());
            }
        }
        for line in self.text.lines().filter(|line| !line.is_empty() && !line.starts_with('#')) {
            let (symbol, expression) = line.split_once(" = ").unwrap();
            // The network keeps each value in single precision.
            set(symbol, &|values| f64::from(self.evaluate(expression, values) as f32));
        }
        self.previous = values;
        self.list("Outputs").iter().map(|&symbol| self.previous[symbol]).collect()
    }

    fn evaluate(&self, expression: &str, values: &Values) -> f64 {
        let mut parser = Parser { reader: self, values, tokens: &tokens(expression) };
        let value = parser.choice();
        assert!(parser.tokens.is_empty(), "{expression}");
        value
    }

    fn call(&self, function: &str, mut terms: Vec<f64>) -> f64 {
        let is_explained = self.note(&format!("{function}(...) is ")).is_some();
        let (all, count) = (terms.clone().into_iter(), terms.len());
        terms.sort_by(f64::total_cmp);
        match (function, &terms[..]) {
            ("exp", &[z]) => libm::exp(z),
            ("ln", &[z]) => libm::log(z),
            ("sin", &[z]) => libm::sin(z),
            ("tanh", &[z]) => libm::tanh(z),
            ("abs", &[z]) => z.abs(),
            ("min", &[least, _, ..]) => least,
            ("max", &[.., _, most]) => most,
            ("mean", _) => all.sum::<f64>() / count as f64,
            ("product", _) if is_explained => all.product(),
            ("median", _) if is_explained => terms[count / 2].midpoint(terms[(count - 1) / 2]),
            ("maxabs", _) if is_explained => {
                all.reduce(|held, term| if term.abs() > held.abs() { term } else { held }).unwrap()
            }
            (_, &[z]) => {
                let definition = self.note(&format!("{function}(z) = ")).expect(function);
                self.evaluate(definition, &Values::from([("z".into(), z)]))
            }
            _ => panic!("{function} is not defined"),
        }
    }
}

fn tokens(mut text: &str) -> Vec<&str> {
    let mut tokens = Vec::new();
    while let Some(first) = text.chars().next() {
        let ends = |&(at, letter): &(usize, char)| match letter {
            '.' => !first.is_ascii_digit(),
            '-' => !(first.is_ascii_digit() && text[..at].ends_with('e')),
            _ => !letter.is_alphanumeric() && letter != '_',
        };
        let end = text.char_indices().find(ends).map_or(text.len(), |(at, _)| at);
        let (token, rest) = text.split_at(end.max(first.len_utf8()));
        tokens.push(token);
        text = rest.trim_start();
    }
    tokens
}

struct Parser<'a> {
    reader: &'a Reader<'a>,
    values: &'a Values,
    tokens: &'a [&'a str],
}

impl<'a> Parser<'a> {
    fn next(&mut self) -> &'a str {
        self.tokens.split_off_first().unwrap()
    }

    fn takes(&mut self, token: &str) -> bool {
        self.tokens.first() == Some(&token) && self.next() == token
    }

    fn choice(&mut self) -> f64 {
        let value = self.sum();
        if !self.takes("if") {
            return value;
        }
        let left = self.sum();
        let is_unequal = self.takes("!") && self.takes("=");
        assert!(is_unequal || self.takes(">"));
        let right = self.sum();
        assert!(self.takes("else"));
        let other = self.sum();
        if left > right || is_unequal && left < right { value } else { other }
    }

    fn sum(&mut self) -> f64 {
        let mut sum = self.product();
        while let Some(&("+" | "-")) = self.tokens.first() {
            sum += if self.next() == "+" { self.product() } else { -self.product() };
        }
        sum
    }

    fn product(&mut self) -> f64 {
        let mut product = self.atom();
        while let Some(&("*" | "/")) = self.tokens.first() {
            product *= if self.next() == "*" { self.atom() } else { self.atom().recip() };
        }
        product
    }

    fn atom(&mut self) -> f64 {
        let value = match self.next() {
            "-" => return -self.atom(),
            number if number.starts_with(|first: char| first.is_ascii_digit()) => {
                return number.parse::<f32>().unwrap().into();
            }
            "(" => self.choice(),
            symbol if !self.takes("(") => return self.values[symbol],
            "previous" => {
                assert!(self.reader.note("previous(v) is ").is_some());
                let (previous, symbol) = (&self.reader.previous, self.next());
                if previous.is_empty() { 0.0 } else { previous[symbol] }
            }
            function => {
                assert!(!self.values.contains_key(function), "{function} is also a value");
                let mut terms = vec![self.choice()];
                while self.takes(",") {
                    terms.push(self.choice());
                }
                self.reader.call(function, terms)
            }
        };
        assert!(self.takes(")"));
        value
    }
}
