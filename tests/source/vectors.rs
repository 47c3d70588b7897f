//! Vectors on the host.

use cl_runtime::prelude::*;

#[test]
fn arithmetic_is_by_lane() {
    fn midpoint<R: Real>(a: Vector<R, 3>) -> Vector<R, 3> {
        (a + vec3(R::ONE, R::ONE, R::ZERO)) / R::from_f64(2.0)
    }
    let mut vector = midpoint(Double3::new(1.0, 3.0, 8.0));
    vector.x -= 2.0;
    vector[1] *= 3.0;
    assert_eq!((-(2.0 * vector)).to_array(), [2.0, -12.0, -8.0]);
    assert_eq!(Uchar2::new(250, 1) + 10, Uchar2::from([4, 11]));
}

#[test]
fn the_hidden_lane_is_zero_and_never_shows() {
    assert_eq!(bytemuck::cast::<_, [u32; 4]>(Uint3::splat(7) + 1), [8, 8, 8, 0]);
    let from_device: Float3 = bytemuck::cast([1.0, 2.0, 3.0, f32::NAN]);
    assert_eq!(
        (from_device, format!("{from_device:?}")),
        (vec3(1.0, 2.0, 3.0), "[1.0, 2.0, 3.0]".to_owned())
    );
}
