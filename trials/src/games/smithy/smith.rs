//! What the smith owns, and the rules of his trade.

use std::fmt;

use bevy::prelude::*;

use crate::bug;

const BAG_SLOTS: usize = 5;
const VOUCHER_WORTH: u32 = 5;

#[derive(Reflect, Clone, Copy, Debug, PartialEq)]
pub(super) enum Item {
    Wood,
    Ore,
    Ingot,
    Sword,
}

#[derive(Component, Reflect, Clone, Copy)]
#[reflect(Component)]
pub(super) enum Deed {
    Sleep,
    Wield,
    Hunt,
    Buy(Item),
    Sell(Item),
    BuyBack,
    ShowVoucher,
    Smelt,
    Forge,
}

/// Once shown, it counts towards the next purchase.
#[derive(Reflect, Clone, Copy, Debug, PartialEq)]
enum Voucher {
    Kept,
    Shown,
    Spent,
}

#[derive(Resource, Reflect)]
#[reflect(Resource)]
pub(super) struct Smith {
    day: u32,
    gold: u32,
    bag: Vec<Item>,
    voucher: Voucher,
    is_armed: bool,
    has_hunted: bool,
    is_smelting: bool,
    has_sold_sword: bool,
}

impl Item {
    fn worth(self) -> u32 {
        match self {
            Self::Wood => 2,
            Self::Ore => 3,
            Self::Ingot => 4,
            Self::Sword => 7,
        }
    }
}

impl Default for Smith {
    fn default() -> Self {
        Self {
            day: 1,
            gold: 12,
            bag: Vec::new(),
            voucher: Voucher::Kept,
            is_armed: false,
            has_hunted: false,
            is_smelting: false,
            has_sold_sword: false,
        }
    }
}

impl Smith {
    pub(super) fn can(&self, deed: Deed) -> bool {
        let can_buy = |item| self.bag.len() < BAG_SLOTS && self.gold >= self.price(item);
        match deed {
            Deed::Sleep => true,
            Deed::Wield => self.has(Item::Sword),
            Deed::Hunt => self.is_armed && !self.has_hunted,
            Deed::Buy(item) => can_buy(item),
            Deed::Sell(item) => self.has(item),
            Deed::BuyBack => self.has_sold_sword && can_buy(Item::Sword),
            Deed::ShowVoucher => self.voucher == Voucher::Kept,
            Deed::Smelt => self.has(Item::Ore) && !self.is_smelting,
            Deed::Forge => self.has(Item::Ingot) && self.has(Item::Wood),
        }
    }

    pub(super) fn attempt(&mut self, deed: Deed) {
        if !self.can(deed) {
            return;
        }
        match deed {
            Deed::Sleep => self.sleep(),
            Deed::Wield => self.is_armed = !self.is_armed,
            Deed::Hunt => (self.gold, self.has_hunted) = (self.gold + 4, true),
            Deed::Buy(item) => self.buy(item, self.price(item)),
            Deed::Sell(item) => self.sell(item),
            Deed::BuyBack => self.buy_back(),
            Deed::ShowVoucher => self.voucher = Voucher::Shown,
            Deed::Smelt => {
                self.take(Item::Ore);
                self.is_smelting = true;
            }
            Deed::Forge => {
                self.take(Item::Ingot);
                self.take(Item::Wood);
                self.stow(Item::Sword);
            }
        }
    }

    fn has(&self, item: Item) -> bool {
        self.bag.contains(&item)
    }

    fn take(&mut self, item: Item) {
        if let Some(slot) = self.bag.iter().position(|held| *held == item) {
            self.bag.remove(slot);
        }
    }

    fn stow(&mut self, item: Item) {
        match self.bag.len() < BAG_SLOTS {
            true => self.bag.push(item),
            false => error!("an item was lost for want of a slot"),
        }
    }

    fn is_fair_day(&self) -> bool {
        self.day.is_multiple_of(3)
    }

    fn discount(&self, item: Item) -> u32 {
        let fair = if self.is_fair_day() { item.worth() / 2 } else { 0 };
        fair + if self.voucher == Voucher::Shown { VOUCHER_WORTH } else { 0 }
    }

    fn price(&self, item: Item) -> u32 {
        item.worth().saturating_sub(self.discount(item))
    }

    fn buy(&mut self, item: Item, price: u32) {
        self.gold -= price;
        self.stow(item);
        if self.voucher == Voucher::Shown {
            self.voucher = Voucher::Spent;
        }
    }

    fn buy_back(&mut self) {
        let sword = Item::Sword;
        let price = match bug::is_on("smithy-1") {
            true => sword.worth().checked_sub(self.discount(sword)).expect("a price is not below nothing"),
            false => self.price(sword),
        };
        self.buy(sword, price);
        self.has_sold_sword = false;
    }

    fn sell(&mut self, item: Item) {
        self.take(item);
        self.gold += item.worth() - 1;
        self.has_sold_sword |= item == Item::Sword;
        if !bug::is_on("smithy-2") {
            self.is_armed &= self.has(Item::Sword);
        }
    }

    fn sleep(&mut self) {
        (self.day, self.gold, self.has_hunted) = (self.day + 1, self.gold + 1, false);
        if self.is_smelting && (self.bag.len() < BAG_SLOTS || bug::is_on("smithy-3")) {
            self.is_smelting = false;
            self.stow(Item::Ingot);
        }
    }
}

impl fmt::Display for Smith {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let Self { day, gold, bag, voucher, .. } = self;
        let fair = if self.is_fair_day() { " (fair)" } else { "" };
        write!(out, "Day {day}{fair}  Gold {gold}  Voucher {voucher:?}\nBag {bag:?}")?;
        if self.is_armed {
            let weapon = bag.iter().find(|item| **item == Item::Sword).expect("the weapon is in the bag");
            write!(out, "\nIn hand: {weapon:?}")?;
        }
        Ok(())
    }
}
