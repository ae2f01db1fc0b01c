//! Adding operations to a graph. A value is known by its name.

use super::proto::{Attribute, FLOAT, Graph, INT64, Operation, Tensor};

impl Graph {
    pub fn op_with(&mut self, kind: &str, inputs: &[&str], attribute: Option<Attribute>) -> String {
        let name = format!("{kind}_{}", self.node.len());
        self.node.push(Operation {
            input: inputs.iter().map(|&input| input.into()).collect(),
            output: vec![name.clone()],
            op_type: kind.into(),
            attribute: attribute.into_iter().collect(),
        });
        name
    }

    pub fn op(&mut self, kind: &str, inputs: &[&str]) -> String {
        self.op_with(kind, inputs, None)
    }

    /// Renames the outputs of the latest operation.
    pub fn name_last(&mut self, names: &[&str]) {
        if let Some(last) = self.node.last_mut() {
            last.output = names.iter().map(|&name| name.into()).collect();
        }
    }

    fn constant(&mut self, tensor: Tensor) -> String {
        let name = format!("constant_{}", self.initializer.len());
        self.initializer.push(Tensor { name: name.clone(), ..tensor });
        name
    }

    pub fn floats(&mut self, values: Vec<f32>) -> String {
        self.constant(Tensor {
            dims: vec![values.len() as i64],
            data_type: FLOAT,
            float_data: values,
            ..Tensor::default()
        })
    }

    pub fn float(&mut self, value: f32) -> String {
        self.constant(Tensor { data_type: FLOAT, float_data: vec![value], ..Tensor::default() })
    }

    pub fn integers(&mut self, values: &[usize]) -> String {
        let int64_data = values.iter().map(|&value| value as i64).collect();
        self.constant(Tensor {
            dims: vec![values.len() as i64],
            data_type: INT64,
            int64_data,
            ..Tensor::default()
        })
    }

    /// An operation between a value and a number.
    pub fn by(&mut self, kind: &str, value: &str, number: f32) -> String {
        let number = self.float(number);
        self.op(kind, &[value, &number])
    }

    pub fn clip(&mut self, value: &str, bound: f32) -> String {
        let (low, high) = (self.float(-bound), self.float(bound));
        self.op("Clip", &[value, &low, &high])
    }

    pub fn zero_where(&mut self, condition: &str, value: &str) -> String {
        let zero = self.float(0.0);
        self.op("Where", &[condition, &zero, value])
    }

    pub fn columns(&mut self, rows: &str, columns: &[usize]) -> String {
        let columns = self.integers(columns);
        self.op_with("Gather", &[rows, &columns], Some(Attribute::axis()))
    }

    /// A 0 for each row, even if the rows are empty.
    pub fn zero_column(&mut self, rows: &str) -> String {
        let (shape, first, one) =
            (self.op("Shape", &[rows]), self.integers(&[0]), self.integers(&[1]));
        let count = self.op("Gather", &[&shape, &first]);
        let shape = self.op_with("Concat", &[&count, &one], Some(Attribute::first_axis()));
        self.op("ConstantOfShape", &[&shape])
    }

    pub fn join(&mut self, columns: &[String]) -> String {
        self.op_with(
            "Concat",
            &Vec::from_iter(columns.iter().map(String::as_str)),
            Some(Attribute::axis()),
        )
    }

    /// Sums each row from left to right, as the network does; a reduction would choose its own order.
    pub fn sum_in_order(&mut self, rows: &str, width: usize) -> String {
        let axis =
            self.constant(Tensor { data_type: INT64, int64_data: vec![1], ..Tensor::default() });
        let running = self.op("CumSum", &[rows, &axis]);
        self.columns(&running, &[width - 1])
    }
}
