//! Rows are told from other text, and keep their cells through sorting and saving.

use runlane::json::Json;
use runlane::rows::{Rows, Series, Sorting, ticks};

fn grid(rows: &Rows) -> String {
    let line = |row| (0..rows.columns.len()).map(|column| rows.cell(row, column)).collect::<Vec<_>>().join("¦");
    [rows.columns.join("¦")].into_iter().chain((0..rows.count()).map(line)).collect::<Vec<_>>().join("\n")
}

#[test]
fn each_form_gives_its_cells_as_sent() {
    for (text, cells) in [
        ("name,qty\napple,3\n\"a, b\",1.50", "name¦qty\napple¦3\na, b¦1.50"),
        ("\u{feff}name;price\r\npear;1,5\r\n", "name¦price\npear¦1,5"),
        ("id\tnote\n007\ta, b", "id¦note\n007¦a, b"),
        (",a\n0,x", "¦a\n0¦x"),
        (
            "       city  unit price\n0  New York        1.50\n1      Oslo       -2.00",
            "¦city¦unit price\n0¦New York¦1.50\n1¦Oslo¦-2.00",
        ),
        (" name  qty\napple    3\n  fig   12\n\n[2 rows x 2 columns]", "name¦qty\napple¦3\nfig¦12"),
    ] {
        assert_eq!(Rows::of_text(text).as_ref().map(grid).as_deref(), Some(cells), "{text}");
    }
    let json = Json::parse(r#"[{"id": 9007199254740993, "price": 1.10}, {"note": "x", "id": null}]"#).unwrap();
    assert_eq!(grid(&Rows::of_json(json).unwrap()), "id¦price¦note\n9007199254740993¦1.10¦\nnull¦¦x");
}

#[test]
fn other_text_is_not_rows() {
    for text in
        ["a,b", "Hi, you\nBye, now", "a,b\n1,2,3", "x = 1;\ny = 2;", "f(a,b)\ng(c,d)", "1,2\n3,4", "up 10\nup 11", ""]
    {
        assert_eq!(Rows::of_text(text), None, "{text}");
    }
    for json in ["[]", "[1]", "[{}]", r#"[{"a": [1]}]"#, r#"[{"a": 1}, 2]"#] {
        assert_eq!(Rows::of_json(Json::parse(json).unwrap()), None, "{json}");
    }
}

#[test]
fn numbers_sort_by_value_and_blanks_come_last() {
    let rows = Rows::of_text("name,n\nb,10\n,\nA,9007199254740993\nc,9007199254740992\nd,-2").unwrap();
    let order = |column, is_descending| rows.order(Some(Sorting { column, is_descending }));
    assert_eq!(order(1, false), [4, 0, 3, 2, 1]);
    assert_eq!(order(1, true), [2, 3, 0, 4, 1]);
    assert_eq!(order(0, false), [2, 0, 3, 4, 1]);
}

#[test]
fn prices_and_percentages_are_numbers_and_postcodes_are_not() {
    let rows = Rows::of_text("zip;sum;rise\n02134;$1,200.50;5%\n10001;$900;N/A\n00501;-$50;100%").unwrap();
    assert_eq!([0, 1, 2].map(|column| rows.is_numeric(column)), [false, true, true]);
    assert_eq!(rows.order(Some(Sorting { column: 1, is_descending: false })), [2, 1, 0]);
    assert_eq!(rows.order(Some(Sorting { column: 2, is_descending: false })), [0, 2, 1]);
}

#[test]
fn rows_from_a_database_keep_their_dates_and_decimals() {
    let printed = "[{'day': datetime.date(2027, 1, 8), 'sum': Decimal('1.50'), 'note': 'f(x)'}]";
    let rows = Rows::of_json(runlane::markdown::as_json(printed).unwrap().json()).unwrap();
    assert_eq!(grid(&rows), "day¦sum¦note\ndatetime.date(2027, 1, 8)¦Decimal('1.50')¦f(x)");
    assert!(rows.is_numeric(1));
}

#[test]
fn no_saved_cell_is_a_formula() {
    let json = Json::parse(r#"[{"=a": "=1+1", "b": -3.5}, {"=a": " @x", "b": "+1-2"}, {"=a": "a,\"b", "b": "-inf"}]"#);
    let csv = Rows::of_json(json.unwrap()).unwrap().to_csv(&[0, 1, 2]);
    assert_eq!(String::from_utf8(csv).unwrap(), "\u{feff}'=a,b\n'=1+1,-3.5\n' @x,'+1-2\n\"a,\"\"b\",'-inf\n");
}

#[test]
fn a_chart_of_many_rows_keeps_its_peaks() {
    let lines: String =
        (0..100_000).map(|row| format!("r{row},{}\n", if row == 70_001 { 99 } else { row % 7 })).collect();
    let rows = Rows::of_text(&format!("name,n\n{lines}")).unwrap();
    let series = Series::of(&rows, &rows.order(None), 1, 400);
    assert!(series.points.len() <= 400 && series.points.contains(&(70_001, 99.0)));
    assert_eq!(series.ticks, [0.0, 50.0, 100.0]);
    assert_eq!(ticks(-0.1, 0.3, 4), [-0.1, 0.0, 0.1, 0.2, 0.3]);
    for (low, high) in [(0.0, 0.0), (f64::MIN, f64::MAX), (0.0, 5e-324)] {
        assert!((2..12).contains(&ticks(low, high, 4).len()));
    }
}
