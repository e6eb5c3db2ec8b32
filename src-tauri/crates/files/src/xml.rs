//! Short ways to walk an Office part, in which almost any element may be absent.

pub(crate) type Node<'a> = roxmltree::Node<'a, 'a>;

/// Names are matched without their namespace, which differs between the strict and the transitional formats.
pub(crate) trait Element<'a>: Copy {
    fn node(self) -> Option<Node<'a>>;

    fn name(self) -> &'a str {
        self.node().map_or("", |node| node.tag_name().name())
    }

    fn all(self, name: &str) -> impl Iterator<Item = Node<'a>> {
        self.node().into_iter().flat_map(|node| node.children()).filter(move |child| child.name() == name)
    }

    /// The first element down a path such as `spPr/xfrm`.
    fn at(self, path: &str) -> Option<Node<'a>> {
        path.split('/').try_fold(self.node()?, |node, name| node.all(name).next())
    }

    fn get(self, attribute: &str) -> Option<&'a str> {
        self.node()?.attribute(attribute)
    }

    fn number(self, attribute: &str) -> Option<f64> {
        self.get(attribute)?.parse().ok().filter(|number: &f64| number.abs() < 1e15)
    }

    /// A percentage, given in thousandths or with its sign.
    fn fraction(self, attribute: &str) -> Option<f64> {
        match self.get(attribute)?.strip_suffix('%') {
            Some(percent) => percent.parse::<f64>().ok().filter(|percent| percent.abs() < 1e9).map(|of| of / 100.0),
            None => Some(self.number(attribute)? / 1e5),
        }
    }

    fn flag(self, attribute: &str) -> Option<bool> {
        self.get(attribute).map(|value| matches!(value, "1" | "true"))
    }

    /// The id of a relationship, as in `r:id`. The element may have an `id` of its own too.
    fn link(self, attribute: &str) -> Option<&'a str> {
        let mut attributes = self.node()?.attributes();
        attributes.find(|found| found.name() == attribute && found.namespace().is_some()).map(|found| found.value())
    }
}

impl<'a> Element<'a> for Node<'a> {
    fn node(self) -> Option<Node<'a>> {
        Some(self)
    }
}

impl<'a> Element<'a> for Option<Node<'a>> {
    fn node(self) -> Option<Node<'a>> {
        self
    }
}
