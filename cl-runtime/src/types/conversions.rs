//! Vectors to and from other crates' types, each behind its feature.

#[cfg(feature = "glam")]
macro_rules! glam_vectors {
    ($($scalar:ty: $($name:ident $lanes:literal)*;)*) => {$($(
        impl From<glam::$name> for super::Vector<$scalar, $lanes> {
            fn from(vector: glam::$name) -> Self {
                vector.to_array().into()
            }
        }

        impl From<super::Vector<$scalar, $lanes>> for glam::$name {
            fn from(vector: super::Vector<$scalar, $lanes>) -> Self {
                vector.to_array().into()
            }
        }
    )*)*};
}

#[cfg(feature = "glam")]
glam_vectors! {
    f32: Vec2 2 Vec3 3 Vec3A 3 Vec4 4;
    f64: DVec2 2 DVec3 3 DVec4 4;
    i8: I8Vec2 2 I8Vec3 3 I8Vec4 4;
    u8: U8Vec2 2 U8Vec3 3 U8Vec4 4;
    i16: I16Vec2 2 I16Vec3 3 I16Vec4 4;
    u16: U16Vec2 2 U16Vec3 3 U16Vec4 4;
    i32: IVec2 2 IVec3 3 IVec4 4;
    u32: UVec2 2 UVec3 3 UVec4 4;
    i64: I64Vec2 2 I64Vec3 3 I64Vec4 4;
    u64: U64Vec2 2 U64Vec3 3 U64Vec4 4;
}

#[cfg(feature = "mint")]
macro_rules! mint_vectors {
    ($($name:ident $lanes:literal)*) => {$(
        impl<T: super::Lanes<$lanes>> From<mint::$name<T>> for super::Vector<T, $lanes> {
            fn from(vector: mint::$name<T>) -> Self {
                Self::from_array(vector.into())
            }
        }

        impl<T: super::Lanes<$lanes>> From<super::Vector<T, $lanes>> for mint::$name<T> {
            fn from(vector: super::Vector<T, $lanes>) -> Self {
                vector.to_array().into()
            }
        }
    )*};
}

#[cfg(feature = "mint")]
mint_vectors!(Vector2 2 Vector3 3 Vector4 4 Point2 2 Point3 3);

#[cfg(feature = "serde")]
mod serde_vectors {
    use serde::{Deserialize, Deserializer, Serialize, Serializer};

    use crate::types::{Lanes, Vector};

    impl<T: Lanes<N>, const N: usize> Serialize for Vector<T, N>
    where
        [T; N]: Serialize,
    {
        fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
            self.to_array().serialize(serializer)
        }
    }

    impl<'de, T: Lanes<N>, const N: usize> Deserialize<'de> for Vector<T, N>
    where
        [T; N]: Deserialize<'de>,
    {
        fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
            Deserialize::deserialize(deserializer).map(Self::from_array)
        }
    }
}
