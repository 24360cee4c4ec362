//! MessagePack, in which values travel between the client and the provider.

use std::collections::BTreeMap;

use rmp::Marker;
use rmp::encode::{self, ByteBuf};

use super::{MAX_DEPTH, Number, Step, Type, Value, ValueError};

/// Reads one value of type `ty`, which must take up all of `bytes`.
pub(crate) fn decode(bytes: &[u8], ty: &Type) -> Result<Value, ValueError> {
    let mut reader = Reader(bytes);
    let value = reader.value(ty, 0)?;
    match reader.0 {
        [] => Ok(value),
        _ => Err(ValueError::new("bytes follow the end of the value")),
    }
}

/// Whether `bytes` hold a float that has more digits than the shortest decimal which stands for it.
pub(crate) fn has_long_float(bytes: &[u8]) -> bool {
    let mut reader = Reader(bytes);
    loop {
        let marker = reader.0.first().copied().map(Marker::from_u8);
        match (marker, reader.token()) {
            (_, Err(_)) => return false,
            (Some(Marker::F32 | Marker::F64), Ok(Token::Number(short)))
                if Number::in_full(short.as_f64()).as_ref() != Some(&short) =>
            {
                return true;
            }
            _ => {}
        }
    }
}

/// Writes a value that has been through [`Value::conform`], and so needs no type beside it.
pub(crate) fn encode(value: &Value) -> Vec<u8> {
    let mut out = ByteBuf::new();
    write(value, &mut out);
    out.into_vec()
}

/// Writes to memory cannot fail, so their results are dropped.
fn write(value: &Value, out: &mut ByteBuf) {
    match value {
        Value::Null => _ = encode::write_nil(out),
        Value::Unknown => out.as_mut_vec().extend([Marker::FixExt1.to_u8(), 0, 0]),
        Value::Bool(value) => _ = encode::write_bool(out, *value),
        Value::Number(number) => match number.as_i64() {
            Some(integer) => _ = encode::write_sint(out, integer),
            // The client would hand such a fraction back as a float, and so seem to change it.
            None => {
                let short = number.as_short_float();
                _ = encode::write_str(out, short.as_ref().unwrap_or(number).as_str());
            }
        },
        Value::String(text) => _ = encode::write_str(out, text),
        Value::List(items) => {
            _ = encode::write_array_len(out, items.len() as u32);
            for item in items {
                write(item, out);
            }
        }
        Value::Map(map) => {
            _ = encode::write_map_len(out, map.len() as u32);
            for (name, value) in map {
                _ = encode::write_str(out, name);
                write(value, out);
            }
        }
        Value::Dynamic(ty, value) => {
            _ = encode::write_array_len(out, 2);
            _ = encode::write_bin(out, &ty.to_bytes());
            write(value, out);
        }
    }
}

/// One MessagePack item, without the contents of an array or a map.
enum Token<'a> {
    Nil,
    Extension,
    Bool(bool),
    Number(Number),
    Bytes(&'a [u8]),
    Array(usize),
    Map(usize),
}

struct Reader<'a>(&'a [u8]);

impl<'a> Reader<'a> {
    fn value(&mut self, ty: &Type, depth: usize) -> Result<Value, ValueError> {
        Ok(match (self.token()?, ty) {
            (Token::Nil, _) => Value::Null,
            // An extension may refine the unknown. Dropping that is safe.
            (Token::Extension, _) => Value::Unknown,
            (Token::Bool(value), Type::Bool) => Value::Bool(value),
            (Token::Number(number), Type::Number) => Value::Number(number),
            (Token::Bytes(bytes), Type::Number) => {
                Value::Number(text(bytes)?.parse().map_err(ValueError::new)?)
            }
            (Token::Bytes(bytes), Type::String) => Value::String(text(bytes)?.to_owned()),
            (Token::Array(2), Type::Dynamic) => self.dynamic(depth)?,
            (Token::Array(_) | Token::Map(_), _) if depth >= MAX_DEPTH => {
                return Err(ValueError::too_deep());
            }
            (Token::Array(length), Type::List(_) | Type::Set(_)) => self.list(length, ty, depth)?,
            (Token::Array(length), Type::Tuple(types)) if length == types.len() => {
                self.list(length, ty, depth)?
            }
            (Token::Map(length), Type::Map(_) | Type::Object(_)) => self.map(length, ty, depth)?,
            _ => {
                return Err(ValueError::new(format!(
                    "expected a value of type {}",
                    ty.keyword()
                )));
            }
        })
    }

    fn dynamic(&mut self, depth: usize) -> Result<Value, ValueError> {
        let json = serde_json::from_str(self.string()?).map_err(ValueError::new)?;
        match Type::from_json(&json)? {
            // Wrappers around wrappers would nest without counting as depth.
            Type::Dynamic => match self.token()? {
                Token::Nil => Ok(Value::Null),
                Token::Extension => Ok(Value::Unknown),
                _ => Err(ValueError::new("a dynamic value has no concrete type")),
            },
            ty => {
                let value = self.value(&ty, depth)?;
                Ok(Value::Dynamic(Box::new(ty), Box::new(value)))
            }
        }
    }

    fn list(&mut self, length: usize, ty: &Type, depth: usize) -> Result<Value, ValueError> {
        // The length is only a claim, so nothing is reserved for it.
        let mut items = Vec::new();
        for index in 0..length {
            let item = self.value(ty.element(index).unwrap_or(&Type::Dynamic), depth + 1);
            items.push(item.map_err(|error| error.inside(Step::Index(index)))?);
        }
        Ok(Value::List(items))
    }

    fn map(&mut self, length: usize, ty: &Type, depth: usize) -> Result<Value, ValueError> {
        let mut map = BTreeMap::new();
        for _ in 0..length {
            let name = self.string()?;
            let value = match ty.entry(name) {
                Some(ty) => self.value(ty, depth + 1),
                None => Err(ValueError::new("the schema has no such attribute")),
            };
            let value = value.map_err(|error| error.inside(ty.step_to(name)))?;
            map.insert(name.to_owned(), value);
        }
        match ty {
            Type::Object(attributes) if attributes.len() != map.len() => {
                Err(ValueError::new("the object lacks some of its attributes"))
            }
            _ => Ok(Value::Map(map)),
        }
    }

    fn string(&mut self) -> Result<&'a str, ValueError> {
        match self.token()? {
            Token::Bytes(bytes) => text(bytes),
            _ => Err(ValueError::new("expected a string")),
        }
    }

    fn token(&mut self) -> Result<Token<'a>, ValueError> {
        Ok(match Marker::from_u8(self.take(1)?[0]) {
            Marker::Null => Token::Nil,
            Marker::True => Token::Bool(true),
            Marker::False => Token::Bool(false),
            Marker::FixPos(integer) => Token::Number(i64::from(integer).into()),
            Marker::FixNeg(integer) => Token::Number(i64::from(integer).into()),
            Marker::U8 => Token::Number(self.unsigned(1)?.into()),
            Marker::U16 => Token::Number(self.unsigned(2)?.into()),
            Marker::U32 => Token::Number(self.unsigned(4)?.into()),
            Marker::U64 => Token::Number(self.unsigned(8)?.into()),
            Marker::I8 => Token::Number(i64::from(self.unsigned(1)? as i8).into()),
            Marker::I16 => Token::Number(i64::from(self.unsigned(2)? as i16).into()),
            Marker::I32 => Token::Number(i64::from(self.unsigned(4)? as i32).into()),
            Marker::I64 => Token::Number((self.unsigned(8)? as i64).into()),
            Marker::F32 => float(f32::from_bits(self.unsigned(4)? as u32).into())?,
            Marker::F64 => float(f64::from_bits(self.unsigned(8)?))?,
            Marker::FixStr(length) => Token::Bytes(self.take(length.into())?),
            Marker::Str8 | Marker::Bin8 => Token::Bytes(self.sized(1)?),
            Marker::Str16 | Marker::Bin16 => Token::Bytes(self.sized(2)?),
            Marker::Str32 | Marker::Bin32 => Token::Bytes(self.sized(4)?),
            Marker::FixArray(length) => Token::Array(length.into()),
            Marker::Array16 => Token::Array(self.unsigned(2)? as usize),
            Marker::Array32 => Token::Array(self.unsigned(4)? as usize),
            Marker::FixMap(length) => Token::Map(length.into()),
            Marker::Map16 => Token::Map(self.unsigned(2)? as usize),
            Marker::Map32 => Token::Map(self.unsigned(4)? as usize),
            Marker::FixExt1 => self.extension(1)?,
            Marker::FixExt2 => self.extension(2)?,
            Marker::FixExt4 => self.extension(4)?,
            Marker::FixExt8 => self.extension(8)?,
            Marker::FixExt16 => self.extension(16)?,
            Marker::Ext8 => self.unsigned(1).and_then(|size| self.extension(size))?,
            Marker::Ext16 => self.unsigned(2).and_then(|size| self.extension(size))?,
            Marker::Ext32 => self.unsigned(4).and_then(|size| self.extension(size))?,
            Marker::Reserved => return Err(ValueError::new("malformed MessagePack")),
        })
    }

    fn extension(&mut self, size: u64) -> Result<Token<'a>, ValueError> {
        let _kind = self.take(1)?;
        self.take(size as usize).map(|_| Token::Extension)
    }

    /// Bytes that follow their own count, which is `width` bytes wide.
    fn sized(&mut self, width: usize) -> Result<&'a [u8], ValueError> {
        let size = self.unsigned(width)?;
        self.take(size as usize)
    }

    fn unsigned(&mut self, width: usize) -> Result<u64, ValueError> {
        let bytes = self.take(width)?.iter();
        Ok(bytes.fold(0, |total, byte| total << 8 | u64::from(*byte)))
    }

    fn take(&mut self, count: usize) -> Result<&'a [u8], ValueError> {
        self.0
            .split_off(..count)
            .ok_or_else(|| ValueError::new("the value is cut short"))
    }
}

fn text(bytes: &[u8]) -> Result<&str, ValueError> {
    str::from_utf8(bytes).map_err(|_| ValueError::new("the text is not UTF-8"))
}

fn float(float: f64) -> Result<Token<'static>, ValueError> {
    Number::from_f64(float)
        .map(Token::Number)
        .ok_or_else(|| ValueError::new("the number is not finite"))
}
