//! Pools by class, and recovery through a base trait.

use laya_pool::{
    Class, Recovered, recover, recover_by_class, register_class, remove_by_sign, upcast,
};

use crate::support::*;

trait Component: Class {}

for_both_kinds! {
    #[test]
    fn classes_with_like_names_have_their_own_pools() {
        mod a { #[derive(Clone, Default)] pub struct Bullet(pub u8); }
        mod b { #[derive(Clone, Default)] pub struct Bullet(pub u8); }
        recover_by_class(Item::new(a::Bullet(1)));
        recover_by_class(Item::new(b::Bullet(2)));
        recover_by_class(Item::new(vec![3_u8]));
        recover_by_class(Item::new(vec![4_u16]));
        assert_eq!(counts(std::any::type_name::<a::Bullet>()), (1, 0));
        assert_eq!((value(&create_by_class::<a::Bullet>()).0, value(&create_by_class::<b::Bullet>()).0), (1, 2));
        assert_eq!((value(&create_by_class::<Vec<u8>>()), value(&create_by_class::<Vec<u16>>())), (vec![3], vec![4]));
    }

    #[test]
    fn an_item_returns_to_its_origin_or_else_to_its_class() {
        #[derive(Default)]
        struct Effect;
        let (own, other) = (sign(), sign());
        register_class::<Effect>(&own);
        let [stays, orphan] = [(); 2].map(|()| get_item_by_class::<Effect>(&other));
        recover_by_class(stays);
        assert_eq!((counts(&own), counts(&other)), ((0, 0), (1, 1)));
        let released = get_item_by_class::<Effect>(&other);
        remove_by_sign(&other);
        assert_eq!((recover_by_class(orphan), release(released)), (Recovered::Kept, Recovered::Discarded));
        assert_eq!((counts(&own), counts(&other)), ((1, 0), (0, 0)));
    }

    #[test]
    fn renaming_a_class_takes_effect_although_it_was_in_use() {
        #[derive(Default)]
        struct Effect;
        for name in [sign(), sign()] {
            register_class::<Effect>(&name);
            recover_by_class(create_by_class::<Effect>());
            assert_eq!(counts(&name), (1, 0));
        }
    }

    #[test]
    fn a_trait_object_is_filed_by_its_own_type_and_can_be_cast_back() {
        #[derive(Clone, Default)]
        struct Mover(u8);
        impl Component for Mover {}
        let sign = sign();
        recover_by_class(upcast!(Item::new(Mover(1)) => dyn Component));
        let component = upcast!(create_by_class::<Mover>() => dyn Component);
        recover(&sign, Item::downcast::<u8>(component).err().unwrap());

        let component: Item<dyn Component> = upcast!(get_item::<Mover>(&sign).unwrap() => dyn Component);
        let mover = Item::downcast::<Mover>(component).ok().unwrap();
        assert_eq!((value(&mover).0, counts(&sign)), (1, (0, 1)));
        assert_eq!((release(mover), counts(&sign)), (Recovered::Kept, (1, 0)));
    }
}
