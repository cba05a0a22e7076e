package names

import (
	"crypto/sha256"
	"fmt"
	"testing"
	"unicode"

	"github.com/tickhold/tickhold/world/saved"
)

var honest = []string{
	"Ada", "Bill", "Kai", "Kal", "Mia", "x_Ray-7", "Zoë", "Nguyễn", "İlker", "Ilker", "Işık", "Çağrı", "Straße",
	"Gal·la", "Иван", "Ivan_Иван", "Олександр", "Αθηνά", "Արամ", "ნინო", "ሰላም", "ᏣᎳᎩ", "山田たろう", "サーバル", "佐々木",
	"ジョン・スミス", "Taro太郎", "김민준", "金민준", "Kim민준", "王小明", "محمد", "مُحَمَّد", "علي7", "علی\u200cرضا", "שרה", "ג׳ון",
	"प्रिया", "लक्ष्मी", "राज१२", "ශ්\u200dරී", "தமிழ்", "অর্ণব", "สมศักดิ์", "น้ำผึ้ง", "សុខា", "မြင့်", "བཀྲ་ཤིས",
	"Sigmund", "Badminton", "Observer", "Modesty", "Stafford", "IronStaff", "Dogma", "Magma", "BigMac", "Botany",
	"Guest-10", "Guest-101",
}

func TestHonestNamesWorkAndDiffer(t *testing.T) {
	bySkeleton := map[string]string{}
	for _, name := range honest {
		if _, err := Check(name); err != nil || PassesForStaff(name) || PassesForBot(name) {
			t.Errorf("%s is refused: %v", name, err)
		}
		if other := bySkeleton[Skeleton(name)]; other != "" {
			t.Errorf("%s is taken for %s", name, other)
		}
		bySkeleton[Skeleton(name)] = name
	}
}

func TestLookAlikesShareASkeleton(t *testing.T) {
	for _, pair := range [][2]string{
		{"Ada", "\u0410d\u0430"}, {"Bill", "BiII"}, {"Bill", "bi11"}, {"Bob", "b0b"}, {"Adam", "Adarn"},
		{"Ian", "lan"}, {"Coco", "\u0421\u043e\u0441\u043e"}, {"KATE", "\u039a\u0391\u03a4\u0395"},
		{"Ada", "𝐀𝐝𝐚"}, {"Ada", "Ａｄａ"}, {"Zoë", "Zoe\u0308"}, {"Zoë", "Zo\u0451"}, {"Cat", "\u03f9at"},
		{"カエル", "力工ル"}, {"علي", "علی"}, {"علی\u200cرضا", "علیرضا"},
	} {
		if a, b := Skeleton(pair[0]), Skeleton(pair[1]); a != b {
			t.Errorf("%+q has the skeletons %+q and %+q", pair, a, b)
		}
	}
}

func TestMisleadingNamesAreRefused(t *testing.T) {
	for _, name := range []string{
		"", "A", "abcdefghijklmnopqrstuvwxyzabcdefg", "-Ada", "A da", "Ada!", "Ada\xff", "\u0301Ada",
		"Ad\u0430", "B\u03bfb", "B\u0585b", "\u13aada", "たろう민준", "Ada\u064e", // mixed scripts
		"Ada\u200d", "A\u200cda", "Ada\u200b", "Ada\ufe0f", "Ada\u3164", "\u202eadA", "ا\u200cب", // invisible
		"Zoë\u0308", "Ali\u0307", "Ada\u0300\u0301\u0302\u0303\u0304", // hidden accents
		"राज1२", "علي١۲", "7علي", "Ada-علي", // digits and directions
	} {
		if _, err := Check(name); err == nil {
			t.Errorf("%+q is allowed", name)
		}
	}
}

func TestGuildsHaveWords(t *testing.T) {
	for name, allowed := range map[string]bool{
		"X": true, "Ada's Own": true, "Клан Dragon": true, "فريق 7": true, "Staff of Ages": true,
		"": false, "Two  Spaces": false, "The -End": false, "Dr\u0430gons": false, "Game Masters": false,
		"The Staff": false, "Support Team": false, "Friends of the GM": false,
	} {
		if _, err := CheckGuild(name); allowed != (err == nil && !PassesForStaff(name)) {
			t.Errorf("%q: allowed is not %v; %v", name, allowed, err)
		}
	}
}

func TestStaffAndBotsCannotBeImitated(t *testing.T) {
	for _, name := range []string{
		"GM", "gm-ada", "GMAda", "AdaGM", "Ada_GM2", "G-M", "GM太郎", "Admin", "ADMIN", "ADMlN", "Adrnin", "Adm1n",
		"Ádmin", "Admin7", "A_d_m_i_n", "TheAdmin", "GameMaster", "M0derator", "Mod-Bo", "Server", "ＳＥＲＶＥＲ",
		"ServerNotice", "System1", "\u0405ystem", "Staff_Cy", "\u041c\u041e\u13a0",
	} {
		if !PassesForStaff(name) {
			t.Errorf("%s does not pass for staff", name)
		}
	}
	for _, name := range []string{"bot-1", "BOT-1", "b0t-1", "\u0412\u041e\u0422-1"} {
		if !PassesForBot(name) {
			t.Errorf("%s does not pass for a bot", name)
		}
	}
}

func TestANameIsFoundWithoutItsJoiners(t *testing.T) {
	if saved.NameKey("علی\u200cرضا") != saved.NameKey("علیرضا") {
		t.Error("the keys differ")
	}
}

// Stored skeletons would no longer protect their names if a new table or a new version of Go changed them.
func TestSkeletonsAreAsStored(t *testing.T) {
	sum := sha256.New()
	for r := range rune(0x20000) {
		if unicode.In(r, unicode.Letter, unicode.Digit, unicode.Mark) {
			fmt.Fprintln(sum, Skeleton(string(r)))
		}
	}
	if got := fmt.Sprintf("%.8x", sum.Sum(nil)); got != "c237a4856a69f548" {
		t.Errorf("the skeletons now sum to %s; add a migration that empties the tables of skeletons", got)
	}
}
