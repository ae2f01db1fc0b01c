//! The fields of ONNX's `onnx.proto` that an export uses.

use prost::Message;

pub const FLOAT: i32 = 1;
pub const INT64: i32 = 7;

#[derive(Message)]
pub struct Model {
    #[prost(int64, tag = 1)]
    pub ir_version: i64,
    #[prost(string, tag = 2)]
    pub producer_name: String,
    #[prost(message, required, tag = 7)]
    pub graph: Graph,
    #[prost(message, repeated, tag = 8)]
    pub opset_import: Vec<OperatorSet>,
    #[prost(message, repeated, tag = 14)]
    pub metadata_props: Vec<Property>,
}

#[derive(Message)]
pub struct OperatorSet {
    #[prost(int64, tag = 2)]
    pub version: i64,
}

#[derive(Message)]
pub struct Property {
    #[prost(string, tag = 1)]
    pub key: String,
    #[prost(string, tag = 2)]
    pub value: String,
}

#[derive(Message)]
pub struct Graph {
    #[prost(message, repeated, tag = 1)]
    pub node: Vec<Operation>,
    #[prost(string, tag = 2)]
    pub name: String,
    #[prost(message, repeated, tag = 5)]
    pub initializer: Vec<Tensor>,
    #[prost(message, repeated, tag = 11)]
    pub input: Vec<Port>,
    #[prost(message, repeated, tag = 12)]
    pub output: Vec<Port>,
}

#[derive(Message)]
pub struct Operation {
    #[prost(string, repeated, tag = 1)]
    pub input: Vec<String>,
    #[prost(string, repeated, tag = 2)]
    pub output: Vec<String>,
    #[prost(string, tag = 4)]
    pub op_type: String,
    #[prost(message, repeated, tag = 5)]
    pub attribute: Vec<Attribute>,
}

#[derive(Message)]
pub struct Attribute {
    #[prost(string, tag = 1)]
    name: String,
    #[prost(float, optional, tag = 2)]
    float: Option<f32>,
    #[prost(int64, optional, tag = 3)]
    int: Option<i64>,
    #[prost(int64, repeated, packed = "false", tag = 8)]
    ints: Vec<i64>,
    #[prost(int32, tag = 20)]
    kind: i32,
}

impl Attribute {
    pub fn alpha(alpha: f32) -> Self {
        Self { name: "alpha".into(), kind: 1, float: Some(alpha), ..Self::default() }
    }

    /// What a cast makes.
    pub fn to_integer() -> Self {
        Self { name: "to".into(), int: Some(INT64.into()), ..Self::axis() }
    }

    /// Along a list.
    pub fn first_axis() -> Self {
        Self { int: Some(0), ..Self::axis() }
    }

    /// Along each row.
    pub fn axis() -> Self {
        Self { name: "axis".into(), kind: 2, int: Some(1), ..Self::default() }
    }

    /// The same, as reductions spell it.
    pub fn axes() -> Self {
        Self { name: "axes".into(), kind: 7, ints: vec![1], ..Self::default() }
    }
}

#[derive(Message)]
pub struct Tensor {
    #[prost(int64, repeated, packed = "false", tag = 1)]
    pub dims: Vec<i64>,
    #[prost(int32, tag = 2)]
    pub data_type: i32,
    #[prost(float, repeated, tag = 4)]
    pub float_data: Vec<f32>,
    #[prost(int64, repeated, tag = 7)]
    pub int64_data: Vec<i64>,
    #[prost(string, tag = 8)]
    pub name: String,
}

#[derive(Message)]
pub struct Port {
    #[prost(string, tag = 1)]
    name: String,
    #[prost(message, required, tag = 2)]
    kind: Type,
}

impl Port {
    /// Any number of rows of floats.
    pub fn rows(name: &str, width: usize) -> Self {
        let dim = vec![
            Dimension { value: None, name: Some("batch".into()) },
            Dimension { value: Some(width as i64), name: None },
        ];
        Self {
            name: name.into(),
            kind: Type { tensor: TensorType { element: FLOAT, shape: Shape { dim } } },
        }
    }
}

#[derive(Message)]
struct Type {
    #[prost(message, required, tag = 1)]
    tensor: TensorType,
}

#[derive(Message)]
struct TensorType {
    #[prost(int32, tag = 1)]
    element: i32,
    #[prost(message, required, tag = 2)]
    shape: Shape,
}

#[derive(Message)]
struct Shape {
    #[prost(message, repeated, tag = 1)]
    dim: Vec<Dimension>,
}

#[derive(Message)]
struct Dimension {
    #[prost(int64, optional, tag = 1)]
    value: Option<i64>,
    #[prost(string, optional, tag = 2)]
    name: Option<String>,
}
